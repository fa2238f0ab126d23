import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { AuditModule } from '../audit/audit.module.js';
import { AccountsController } from './accounts.controller.js';
import { Purger } from './purger.js';

@Module({ imports: [AccountsModule, AuditModule], controllers: [AccountsController], providers: [Purger] })
export class OperatorModule {}
