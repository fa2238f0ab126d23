import { Module } from '@nestjs/common';
import { AuditModule } from '../audit/audit.module.js';
import { LicensesModule } from '../licenses/licenses.module.js';
import { PaymentEventsModule } from '../payment-events/payment-events.module.js';
import { Eraser } from './eraser.js';
import { ErasuresController } from './erasures.controller.js';
import { Footprints } from './footprints.js';

@Module({
  imports: [AuditModule, LicensesModule, PaymentEventsModule],
  controllers: [ErasuresController],
  providers: [Eraser, Footprints],
})
export class ErasureModule {}
