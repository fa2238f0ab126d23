import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { Endpoints } from './endpoints.js';
import { Messages } from './messages.js';
import { Notifier } from './notifier.js';
import { Transport } from './transport.js';

const services = [Endpoints, Messages, Notifier, Transport];

@Module({ imports: [AccountsModule], providers: services, exports: services })
export class OutgoingWebhooksModule {}
