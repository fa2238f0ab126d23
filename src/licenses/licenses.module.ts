import { Module } from '@nestjs/common';
import { CatalogModule } from '../catalog/catalog.module.js';
import { DeliveriesModule } from '../deliveries/deliveries.module.js';
import { KeysModule } from '../keys/keys.module.js';
import { Grants } from './grants.js';
import { History } from './history.js';
import { Recomputer } from './recomputer.js';
import { StaffActions } from './staff-actions.js';

const services = [Grants, History, Recomputer, StaffActions];

@Module({ imports: [CatalogModule, DeliveriesModule, KeysModule], providers: services, exports: services })
export class LicensesModule {}
