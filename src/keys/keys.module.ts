import { Module } from '@nestjs/common';
import { AccountsModule } from '../accounts/accounts.module.js';
import { Keys } from './keys.js';
import { LinkSecrets } from './link-secrets.js';
import { SigningKeys } from './signing-keys.js';

@Module({
  imports: [AccountsModule],
  providers: [Keys, LinkSecrets, SigningKeys],
  exports: [Keys, LinkSecrets, SigningKeys],
})
export class KeysModule {}
