import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { CatalogModule } from '../catalog/catalog.module.js';
import { LicensesModule } from '../licenses/licenses.module.js';
import { ProvidersModule } from '../providers/providers.module.js';
import { Applier } from './applier.js';
import { Orders } from './orders.js';
import { Syncer } from './syncer.js';

@Module({
  imports: [AccountsModule, CatalogModule, LicensesModule, ProvidersModule],
  providers: [Orders, Applier, Syncer],
  exports: [Orders, Syncer],
})
export class OrdersModule {}
