import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { AccessGuard } from './access.guard.js';
import { Accounts } from './accounts.js';
import { Connections } from './connections.js';
import { Members } from './members.js';
import { Sessions } from './sessions.js';
import { Tokens } from './tokens.js';

const services = [Accounts, Connections, Members, Sessions, Tokens];

@Module({ providers: [...services, { provide: APP_GUARD, useClass: AccessGuard }], exports: services })
export class AccountsModule {}
