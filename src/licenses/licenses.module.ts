import { Module } from '@nestjs/common';
import { CatalogModule } from '../catalog/catalog.module.js';
import { DeliveriesModule } from '../deliveries/deliveries.module.js';
import { KeysModule } from '../keys/keys.module.js';
import { Adjustments } from './adjustments.js';
import { Batches } from './batches.js';
import { Continuations } from './continuations.js';
import { Erasures } from './erasures.js';
import { Grants } from './grants.js';
import { History } from './history.js';
import { ImportedLicenses } from './imported-licenses.js';
import { Recomputer } from './recomputer.js';
import { Retermer } from './retermer.js';
import { StaffActions } from './staff-actions.js';

const services = [
  Adjustments,
  Batches,
  Continuations,
  Erasures,
  Grants,
  History,
  ImportedLicenses,
  Recomputer,
  Retermer,
  StaffActions,
];

@Module({ imports: [CatalogModule, DeliveriesModule, KeysModule], providers: services, exports: services })
export class LicensesModule {}
