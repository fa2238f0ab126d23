import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { LicensesModule } from '../licenses/licenses.module.js';
import { OrdersModule } from '../orders/orders.module.js';
import { ProvidersModule } from '../providers/providers.module.js';
import { Locator } from './locator.js';
import { PaymentEvents } from './payment-events.js';
import { Pruner } from './pruner.js';
import { WebhookTally } from './webhook-tally.js';
import { WebhooksController } from './webhooks.controller.js';

@Module({
  imports: [AccountsModule, LicensesModule, OrdersModule, ProvidersModule],
  controllers: [WebhooksController],
  providers: [PaymentEvents, Locator, Pruner, WebhookTally],
  exports: [PaymentEvents, WebhookTally],
})
export class PaymentEventsModule {}
