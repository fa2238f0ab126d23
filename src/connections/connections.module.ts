import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { AuditModule } from '../audit/audit.module.js';
import { PaymentEventsModule } from '../payment-events/payment-events.module.js';
import { ProvidersModule } from '../providers/providers.module.js';
import { ConnectionsController } from './connections.controller.js';
import { Connector } from './connector.js';

@Module({
  imports: [AccountsModule, AuditModule, PaymentEventsModule, ProvidersModule],
  controllers: [ConnectionsController],
  providers: [Connector],
})
export class ConnectionsModule {}
