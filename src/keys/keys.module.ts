import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { Keys } from './keys.js';
import { SigningKeys } from './signing-keys.js';

@Module({ imports: [AccountsModule], providers: [Keys, SigningKeys], exports: [Keys, SigningKeys] })
export class KeysModule {}
