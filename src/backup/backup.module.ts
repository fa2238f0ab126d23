import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { AuditModule } from '../audit/audit.module.js';
import { LicensesModule } from '../licenses/licenses.module.js';
import { BackupController } from './backup.controller.js';
import { Backups } from './backups.js';
import { MissedMoves } from './missed-moves.js';
import { Rotation } from './rotation.js';

@Module({
  imports: [AccountsModule, AuditModule, LicensesModule],
  controllers: [BackupController],
  providers: [Backups, Rotation, MissedMoves],
})
export class BackupModule {}
