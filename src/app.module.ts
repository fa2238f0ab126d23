import { type DynamicModule, Module } from '@nestjs/common';
import { BackupModule } from './backup/backup.module.js';
import { CompatModule } from './compat/compat.module.js';
import { ConnectionsModule } from './connections/connections.module.js';
import { DoctorModule } from './doctor/doctor.module.js';
import { ErasureModule } from './erasure/erasure.module.js';
import { ExportsModule } from './exports/exports.module.js';
import { FindingsModule } from './findings/findings.module.js';
import { HealthModule } from './health/health.module.js';
import { ImportsModule } from './imports/imports.module.js';
import { OperatorModule } from './operator/operator.module.js';
import { PaymentEventsModule } from './payment-events/payment-events.module.js';
import { type Platform, PlatformModule } from './platform/platform.module.js';
import { PortalModule } from './portal/portal.module.js';
import { ReconciliationModule } from './reconciliation/reconciliation.module.js';
import { SignInModule } from './sign-in/sign-in.module.js';
import { SupportModule } from './support/support.module.js';
import { TrialsModule } from './trials/trials.module.js';
import { ValidationModule } from './validation/validation.module.js';

@Module({
  imports: [
    PaymentEventsModule,
    ValidationModule,
    TrialsModule,
    PortalModule,
    SignInModule,
    SupportModule,
    ReconciliationModule,
    ImportsModule,
    ExportsModule,
    CompatModule,
    ErasureModule,
    BackupModule,
    ConnectionsModule,
    OperatorModule,
    FindingsModule,
    DoctorModule,
    HealthModule,
  ],
})
export class AppModule {
  static on(platform: Platform): DynamicModule {
    return { module: AppModule, imports: [PlatformModule.with(platform)] };
  }
}
