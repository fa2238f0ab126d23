import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { KeysModule } from '../keys/keys.module.js';
import { OrdersModule } from '../orders/orders.module.js';
import { ProvidersModule } from '../providers/providers.module.js';
import { CheckoutKeys } from './checkout-keys.js';
import { RenewController } from './renew.controller.js';
import { ThanksController } from './thanks.controller.js';

@Module({
  imports: [AccountsModule, KeysModule, OrdersModule, ProvidersModule],
  controllers: [ThanksController, RenewController],
  providers: [CheckoutKeys],
})
export class PortalModule {}
