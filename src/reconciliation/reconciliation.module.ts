import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { AuditModule } from '../audit/audit.module.js';
import { OrdersModule } from '../orders/orders.module.js';
import { ProvidersModule } from '../providers/providers.module.js';
import { Differences } from './differences.js';
import { Reconciler } from './reconciler.js';
import { ReconciliationsController } from './reconciliations.controller.js';
import { Reconciliations } from './reconciliations.js';
import { Report } from './report.js';

@Module({
  imports: [AccountsModule, AuditModule, OrdersModule, ProvidersModule],
  controllers: [ReconciliationsController],
  providers: [Reconciliations, Reconciler, Differences, Report],
  exports: [Reconciliations],
})
export class ReconciliationModule {}
