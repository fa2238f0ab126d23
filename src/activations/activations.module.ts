import { Module } from '@nestjs/common';
import { LicensesModule } from '../licenses/licenses.module.js';
import { Activations } from './activations.js';
import { LastSeen } from './last-seen.js';

@Module({ imports: [LicensesModule], providers: [Activations, LastSeen], exports: [Activations, LastSeen] })
export class ActivationsModule {}
