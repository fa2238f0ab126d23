import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { KeysModule } from '../keys/keys.module.js';
import { Courier } from './courier.js';
import { Deliveries } from './deliveries.js';
import { Mailer } from './mailer.js';
import { Templates } from './templates.js';

@Module({
  imports: [AccountsModule, KeysModule],
  providers: [Deliveries, Courier, Mailer, Templates],
  exports: [Deliveries, Mailer, Templates],
})
export class DeliveriesModule {}
