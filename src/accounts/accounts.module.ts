import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { Accounts } from './accounts.js';
import { Connections } from './connections.js';
import { StaffGuard } from './staff.js';
import { Tokens } from './tokens.js';

@Module({
  providers: [Accounts, Connections, Tokens, { provide: APP_GUARD, useClass: StaffGuard }],
  exports: [Accounts, Connections, Tokens],
})
export class AccountsModule {}
