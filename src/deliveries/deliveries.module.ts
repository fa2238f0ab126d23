import { Module } from '@nestjs/common';
import { KeysModule } from '../keys/keys.module.js';
import { Courier } from './courier.js';
import { Deliveries } from './deliveries.js';
import { Mailer } from './mailer.js';

@Module({ imports: [KeysModule], providers: [Deliveries, Courier, Mailer], exports: [Deliveries, Mailer] })
export class DeliveriesModule {}
