import { randomBytes } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Clock } from '../platform/clock.js';
import { type Account, Database, type Transaction } from '../platform/database/database.js';
import { newId } from '../platform/ids.js';
import { deriveKey, Vault } from '../platform/secrets/vault.js';

export interface AccountSecrets {
  /** Makes an order's key the same however often it is derived. */
  orderKeys: Buffer;
  keyLookup: Buffer;
  eventBodies: Vault;
  /** Seals whatever else the account keeps that is secret. It does not change with the master key. */
  records: Vault;
}

export type AccountSettings = Pick<
  Account,
  | 'name'
  | 'alertEmail'
  | 'notifyPaymentProblem'
  | 'notifyAccessEnded'
  | 'eventRetentionDays'
  | 'billingUrl'
  | 'mailTestedAt'
>;

@Injectable()
export class Accounts implements OnModuleInit {
  /** The account that the first start makes. */
  defaultId!: string;
  private defaultSecrets!: AccountSecrets;

  constructor(
    private readonly database: Database,
    private readonly vault: Vault,
    private readonly clock: Clock,
  ) {}

  async onModuleInit(): Promise<void> {
    const id = newId('acc');
    const secret = this.vault.seal(randomBytes(32).toString('base64'), id);
    // Of several nodes starting at once, the unique index lets one insert.
    await this.database.account.createMany({
      data: { id, name: 'Default', isDefault: true, secret, createdAt: this.clock.now() },
      skipDuplicates: true,
    });
    const account = await this.database.account.findUniqueOrThrow({ where: { isDefault: true } });
    this.defaultId = account.id;
    this.defaultSecrets = this.openSecrets(account);
  }

  /** The key for hashing license keys. An app names no account, so one serves the whole server. */
  get keyLookupSecret(): Buffer {
    return this.defaultSecrets.keyLookup;
  }

  async secrets(accountId: string, tx: Transaction = this.database): Promise<AccountSecrets> {
    if (accountId === this.defaultId) return this.defaultSecrets;
    return this.openSecrets(await this.get(accountId, tx));
  }

  get(accountId: string, tx: Transaction = this.database): Promise<Account> {
    return tx.account.findUniqueOrThrow({ where: { id: accountId } });
  }

  change(tx: Transaction, accountId: string, settings: Partial<AccountSettings>): Promise<Account> {
    return tx.account.update({ where: { id: accountId }, data: settings });
  }

  private openSecrets(account: Account): AccountSecrets {
    const secret = Buffer.from(this.vault.open(account.secret, account.id), 'base64');
    return {
      orderKeys: deriveKey(secret, 'order keys'),
      keyLookup: deriveKey(secret, 'key lookup'),
      eventBodies: new Vault(deriveKey(secret, 'event bodies')),
      records: new Vault(deriveKey(secret, 'records')),
    };
  }
}
