import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { ActivationsModule } from '../activations/activations.module.js';
import { AuditModule } from '../audit/audit.module.js';
import { CatalogModule } from '../catalog/catalog.module.js';
import { KeysModule } from '../keys/keys.module.js';
import { LicensesModule } from '../licenses/licenses.module.js';
import { OrdersModule } from '../orders/orders.module.js';
import { ProvidersModule } from '../providers/providers.module.js';
import { ReconciliationModule } from '../reconciliation/reconciliation.module.js';
import { BackfillsController } from './backfills/backfills.controller.js';
import { Backfills } from './backfills/backfills.js';
import { CsvImport } from './csv/csv-import.js';
import { Holdings } from './holdings.js';
import { Importer } from './importer.js';
import { ImportsController } from './imports.controller.js';
import { Imports } from './imports.js';
import { LemonSqueezyImport } from './lemonsqueezy/lemonsqueezy-import.js';
import { LicenseLoader } from './license-loader.js';
import { MachineLoader } from './machine-loader.js';
import { Staging } from './staging.js';

@Module({
  imports: [
    AccountsModule,
    ActivationsModule,
    AuditModule,
    CatalogModule,
    KeysModule,
    LicensesModule,
    OrdersModule,
    ProvidersModule,
    ReconciliationModule,
  ],
  controllers: [ImportsController, BackfillsController],
  providers: [
    Backfills,
    CsvImport,
    Holdings,
    Importer,
    Imports,
    LemonSqueezyImport,
    LicenseLoader,
    MachineLoader,
    Staging,
  ],
})
export class ImportsModule {}
