import { Injectable } from '@nestjs/common';
import { Connections, type Credentials } from '../accounts/connections.js';
import type { Staff } from '../accounts/staff.js';
import { Audit } from '../audit/audit.js';
import { Clock, HOUR } from '../platform/clock.js';
import { Config } from '../platform/config/config.js';
import { type Connection, Database, type Transaction } from '../platform/database/database.js';
import { Problem } from '../platform/http/problem.js';
import { Backlog } from '../platform/work/backlog.js';
import type { ProviderClient } from '../providers/provider.js';
import { asProblem, Providers } from '../providers/providers.js';

const MOST_CONNECTIONS = 20;

export interface Change {
  name?: string;
  credentials: Credentials;
  /** How long the signing secret that this replaces still counts. */
  overlapHours: number;
}

/** Saves a seller's connections, each only after its provider has accepted it. */
@Injectable()
export class Connector {
  constructor(
    private readonly database: Database,
    private readonly connections: Connections,
    private readonly providers: Providers,
    private readonly backlog: Backlog,
    private readonly audit: Audit,
    private readonly config: Config,
    private readonly clock: Clock,
  ) {}

  /** Connecting a provider account that was removed before brings its old connection back, so its licenses follow again. */
  async add(
    staff: Staff,
    provider: string,
    name: string | undefined,
    credentials: Credentials,
  ): Promise<Connection> {
    const { accountId } = staff;
    const { livemode } = this.providers.named(provider).describe(credentials);
    const all = await this.database.connection.findMany({ where: { accountId }, orderBy: { id: 'desc' } });
    if (all.filter(({ retiredAt }) => !retiredAt).length >= MOST_CONNECTIONS)
      throw new Problem(409, `An account can have ${MOST_CONNECTIONS} connections. Remove one first.`);
    if (
      livemode &&
      this.config.stripe?.livemode === false &&
      (await this.connections.first())?.accountId === accountId
    )
      throw new Problem(
        409,
        "The server's STRIPE_SECRET_KEY is a test key. Make it a live one, or unset it, first.",
      );

    const client = await this.tried(provider, credentials);
    let same: Connection | undefined;
    for (const other of all.filter((each) => each.provider === provider && each.livemode === livemode))
      same ??= (await this.reachesSameAs(other, credentials, client)) ? other : undefined;
    if (same && !same.retiredAt) {
      throw new Problem(
        409,
        `That ${this.providers.named(provider).title} account is connected already, as ${same.id}. Change that connection instead.`,
      );
    }

    return this.audit.act(staff, 'connection.add', { provider, livemode }, async (tx) => {
      await this.connections.lock(tx, accountId);
      if ((await tx.connection.count({ where: { accountId } })) !== all.length)
        throw new Problem(
          409,
          'Another connection was added meanwhile. Check that it is not this one, and try again.',
        );
      const connection = same
        ? await this.connections.change(tx, same, { name, credentials })
        : await this.connections.add(tx, accountId, { provider, livemode, name, credentials });
      return this.watch(tx, connection);
    });
  }

  async change(
    staff: Staff,
    before: Connection,
    { name, credentials, overlapHours }: Change,
  ): Promise<Connection> {
    await this.refuseIfFromSettings(before);
    const provider = this.providers.named(before.provider);
    const { identity, livemode } = provider.describe(credentials);
    if (livemode !== before.livemode)
      throw new Problem(409, 'That is for the other mode, test or live. Add it as a new connection.');
    const client = await this.tried(before.provider, credentials);
    if (identity !== this.providers.identity(before) && (await this.seesOrdersOf(before, client)) === false)
      throw new Problem(
        409,
        `That is another ${provider.title} account's: it cannot see this connection's orders. Add it as a new connection.`,
      );

    const held = this.connections.credentials(before);
    const secret = provider.signingSecret(held);
    const until = this.clock.after(overlapHours * HOUR).getTime();
    const rolled = secret && secret !== provider.signingSecret(credentials);
    const formerSecret = overlapHours === 0 ? undefined : rolled ? { secret, until } : held.formerSecret;
    return this.audit.act(staff, 'connection.change', { rolled: Boolean(rolled) }, async (tx) => {
      await this.connections.lock(tx, staff.accountId);
      const current = await this.connections.get(staff.accountId, before.id, tx);
      if (current.credentials !== before.credentials)
        throw new Problem(409, 'Someone else changed this connection meanwhile. Try again.');
      // Work that failed under the old key need not wait out its back-off.
      await this.backlog.retryNow(tx, staff.accountId);
      return this.watch(
        tx,
        await this.connections.change(tx, current, { name, credentials: { ...credentials, formerSecret } }),
      );
    });
  }

  async remove(staff: Staff, connection: Connection): Promise<Connection> {
    await this.refuseIfFromSettings(connection);
    return this.audit.act(staff, 'connection.remove', {}, (tx) => this.connections.retire(tx, connection));
  }

  async isFromSettings({ id }: Connection): Promise<boolean> {
    return this.config.stripe !== undefined && (await this.connections.first())?.id === id;
  }

  private async refuseIfFromSettings(connection: Connection): Promise<void> {
    if (await this.isFromSettings(connection))
      throw new Problem(
        409,
        "This connection is set by the server's STRIPE_SECRET_KEY. Change it there, or unset it.",
      );
  }

  private async tried(provider: string, credentials: Credentials): Promise<ProviderClient> {
    const named = this.providers.named(provider);
    const client = named.connect(credentials, named.describe(credentials).livemode);
    const lacking = (await asProblem(client.tryReads())).filter(({ ok }) => !ok);
    if (lacking.length > 0) throw new Problem(422, lacking.map(({ detail }) => detail).join(' '));
    return client;
  }

  /** Two keys can open one provider account, and two connections to it would each want to issue its orders. */
  private async reachesSameAs(
    other: Connection,
    credentials: Credentials,
    client: ProviderClient,
  ): Promise<boolean> {
    if (
      this.providers.named(other.provider).describe(credentials).identity === this.providers.identity(other)
    )
      return true;
    const seen = await this.seesOrdersOf(other, client);
    if (seen !== undefined || other.retiredAt) return seen === true;
    // The other connection's key may be broken, which is no reason to refuse this one.
    const theirs = await this.providers
      .client(other)
      .prices()
      .catch(() => []);
    const ids = new Set(theirs.map(({ id }) => id));
    return (await asProblem(client.prices())).some(({ id }) => ids.has(id));
  }

  /** Undefined when the connection has no order to go by. */
  private async seesOrdersOf(
    { id, accountId }: Connection,
    client: ProviderClient,
  ): Promise<boolean | undefined> {
    const order = await this.database.order.findFirst({
      where: { accountId, connectionId: id, entitled: true, parentId: null },
      orderBy: { id: 'desc' },
    });
    return order ? (await asProblem(client.lookUp(order.providerOrderId))).length > 0 : undefined;
  }

  /** On a new connection this only sets the time of the nightly run. On one that was away, it catches up. */
  private async watch(tx: Transaction, connection: Connection): Promise<Connection> {
    await this.backlog.request(tx, 'reconcile', {
      accountId: connection.accountId,
      subjectId: connection.id,
    });
    return connection;
  }
}
