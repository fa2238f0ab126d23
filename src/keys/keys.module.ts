import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { Keys } from './keys.js';

@Module({ imports: [AccountsModule], providers: [Keys], exports: [Keys] })
export class KeysModule {}
