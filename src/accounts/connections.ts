import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Clock, SECOND } from '../platform/clock.js';
import { Config } from '../platform/config/config.js';
import { type Connection, Database, lock, type Transaction } from '../platform/database/database.js';
import { Problem } from '../platform/http/problem.js';
import { newId } from '../platform/ids.js';
import { Vault } from '../platform/secrets/vault.js';
import { StartError } from '../platform/start-error.js';
import { Accounts } from './accounts.js';

export interface Credentials {
  secretKey: string;
  webhookSecret: string;
}

@Injectable()
export class Connections implements OnApplicationBootstrap {
  /** Webhooks that arrive together share one reading of their connection, and so one decryption. */
  private readonly opened = new WeakMap<Connection, Credentials>();

  constructor(
    private readonly database: Database,
    private readonly config: Config,
    private readonly vault: Vault,
    private readonly clock: Clock,
    private readonly accounts: Accounts,
  ) {}

  /** Makes the default account's Stripe connection match the settings. */
  async onApplicationBootstrap(): Promise<void> {
    if (!this.config.stripe) return;
    const { livemode, ...credentials } = this.config.stripe;
    await this.database
      .transaction((tx) => this.save(tx, this.accounts.defaultId, credentials, livemode))
      .catch((error: unknown) => {
        throw error instanceof Problem ? new StartError(`STRIPE_SECRET_KEY: ${error.message}`) : error;
      });
  }

  /** A new key in the same mode keeps the connection. The first live key makes a new one and retires the old. */
  async save(
    tx: Transaction,
    accountId: string,
    credentials: Credentials,
    livemode: boolean,
  ): Promise<Connection> {
    await lock(tx, `connections ${accountId}`);
    const current = await tx.connection.findFirst({
      where: { accountId, provider: 'stripe', retiredAt: null },
    });
    if (current?.livemode && !livemode) {
      throw new Problem(
        409,
        'That is a test key, but this database has gone live and would stop hearing of real ' +
          'payments. Keep the live key, and test with a separate database.',
      );
    }
    if (current?.livemode === livemode) {
      return tx.connection.update({
        where: { id: current.id },
        data: { credentials: this.seal(credentials, current.id) },
      });
    }
    const now = this.clock.now();
    if (current) await tx.connection.update({ where: { id: current.id }, data: { retiredAt: now } });
    const id = newId('con');
    // Stripe's times are whole seconds, and a payment made in this very second counts.
    const startedAt = new Date(now.getTime() - (now.getTime() % SECOND));
    return tx.connection.create({
      data: {
        id,
        accountId,
        provider: 'stripe',
        livemode,
        credentials: this.seal(credentials, id),
        startedAt,
      },
    });
  }

  async required(accountId: string): Promise<Connection> {
    const [connection] = await this.current(accountId);
    if (!connection)
      throw new Problem(
        409,
        'Stripe is not connected. Connect it in the console, or set STRIPE_SECRET_KEY and STRIPE_WEBHOOK_SECRET.',
      );
    return connection;
  }

  /** The account's connections that are not retired. */
  current(accountId: string): Promise<Connection[]> {
    return this.database.connection.findMany({
      where: { accountId, retiredAt: null },
      orderBy: { id: 'asc' },
    });
  }

  credentials(connection: Connection): Credentials {
    const opened =
      this.opened.get(connection) ??
      (JSON.parse(this.vault.open(connection.credentials, connection.id)) as Credentials);
    this.opened.set(connection, opened);
    return opened;
  }

  private seal(credentials: Credentials, connectionId: string): string {
    return this.vault.seal(JSON.stringify(credentials), connectionId);
  }
}
