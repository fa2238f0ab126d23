import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Config } from '../platform/config/config.js';
import { Database } from '../platform/database/database.js';
import { sha256 } from '../platform/secrets/vault.js';
import { Accounts } from './accounts.js';

export interface Identity {
  accountId: string;
  /** How the audit log names them. */
  actor: string;
}

@Injectable()
export class Tokens {
  constructor(
    private readonly database: Database,
    private readonly config: Config,
    private readonly accounts: Accounts,
  ) {}

  /** Makes the admin token if there is none. Only its hash is kept, so this is the one chance to show it. */
  async generateAdminToken(): Promise<string | undefined> {
    if (this.config.adminToken) return undefined;
    const token = `keyonce_${randomBytes(24).toString('hex')}`;
    const { count } = await this.database.account.updateMany({
      where: { id: this.accounts.defaultId, tokenHash: null },
      data: { tokenHash: sha256(token) },
    });
    return count === 1 ? token : undefined;
  }

  async identify(token: string): Promise<Identity | undefined> {
    // Hashes are compared, so timing tells nothing about the token.
    const tokenHash = sha256(token);
    const admin = { accountId: this.accounts.defaultId, actor: 'admin token' };
    // ADMIN_TOKEN replaces a generated token, which is the way out of a lost or leaked one.
    if (this.config.adminToken) return tokenHash === sha256(this.config.adminToken) ? admin : undefined;
    const matches = await this.database.account.count({ where: { id: admin.accountId, tokenHash } });
    return matches === 1 ? admin : undefined;
  }
}
