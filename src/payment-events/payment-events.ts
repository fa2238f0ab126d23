import { Injectable } from '@nestjs/common';
import { Accounts } from '../accounts/accounts.js';
import { erasedEvent, Erasures } from '../licenses/erasures.js';
import { Clock } from '../platform/clock.js';
import {
  type Connection,
  Database,
  type PaymentEvent,
  type Transaction,
} from '../platform/database/database.js';
import { Gatherer } from '../platform/gatherer.js';
import { newId } from '../platform/ids.js';
import { emailKey } from '../platform/text.js';
import { Backlog } from '../platform/work/backlog.js';
import type { IncomingEvent } from '../providers/provider.js';

type Arrival = Omit<PaymentEvent, 'deliveries' | 'orderIds' | 'receivedAt' | 'lastReceivedAt'> & {
  /** The address and the ids by which it could be an erased buyer's. */
  clues: string[];
};
type Stored = Pick<PaymentEvent, 'id' | 'accountId' | 'connectionId' | 'deliveryId' | 'outcome'>;

const identityOf = ({ connectionId, deliveryId }: Stored): string => `${connectionId} ${deliveryId}`;

/** Marks the `subjectId` of an event that we have no use for. Only an erasure looks for one, so no search shows it. */
export const RELATED = 'related:';

/** Stores verified webhooks. It talks to the database and to nothing else. */
@Injectable()
export class PaymentEvents {
  /** Webhooks that arrive together share one commit, and each is answered only after it. */
  private readonly writer = new Gatherer((arrivals: Arrival[]) => this.store(arrivals), {
    queries: 2,
    questionsEach: 100,
  });

  constructor(
    private readonly database: Database,
    private readonly accounts: Accounts,
    private readonly erasures: Erasures,
    private readonly backlog: Backlog,
    private readonly clock: Clock,
  ) {}

  /** A repeat of a delivery is counted, and causes no work. */
  async record(
    connection: Connection,
    event: IncomingEvent,
    bytes: Buffer,
  ): Promise<{ id: string; duplicate: boolean }> {
    const { id: connectionId, accountId } = connection;
    const { deliveryId, eventId: providerEventId, type, subjectId, relatedId } = event;
    const id = newId('whk');
    const body = (await this.accounts.secrets(accountId)).eventBodies.sealBytes(bytes, id);
    const wrongMode = event.livemode !== null && event.livemode !== connection.livemode;
    const outcome = subjectId === null ? 'unused' : wrongMode ? 'wrong_mode' : 'received';
    const address = emailKey(event.email);
    const storedId = await this.writer.ask({
      id,
      accountId,
      connectionId,
      deliveryId,
      providerEventId,
      type,
      subjectId: subjectId ?? (relatedId && RELATED + relatedId),
      emailKey: address,
      body,
      outcome,
      erasedAt: null,
      clues: [address, subjectId, relatedId].filter((clue) => clue !== null),
    });
    if (!storedId) throw new Error('The event was not stored.');
    return { id: storedId, duplicate: storedId !== id };
  }

  /** Has the events' orders found and synced, for those that we can use. */
  async process(
    tx: Transaction,
    events: Pick<PaymentEvent, 'id' | 'accountId' | 'outcome'>[],
  ): Promise<void> {
    const usable = events.filter(({ outcome }) => outcome !== 'unused' && outcome !== 'wrong_mode');
    await this.backlog.requestAll(
      tx,
      'locate',
      usable.map(({ id, accountId }) => ({ accountId, subjectId: id })),
    );
  }

  /** For the events that came while a connection was retired. */
  async processWaiting(tx: Transaction, { id: connectionId }: Connection): Promise<void> {
    const waiting = await tx.paymentEvent.findMany({
      where: { connectionId, outcome: 'received' },
      select: { id: true, accountId: true, outcome: true },
    });
    await this.process(tx, waiting);
  }

  /** Null once it has been erased. */
  async body(event: PaymentEvent, tx?: Transaction): Promise<Buffer | null> {
    if (event.erasedAt) return null;
    return (await this.accounts.secrets(event.accountId, tx)).eventBodies.openBytes(event.body, event.id);
  }

  /** Gives the id of the row that each arrival became, or was a repeat of. */
  private store(arrivals: Arrival[]): Promise<(string | undefined)[]> {
    // One statement cannot touch a row twice, so copies are counted here. In order, so that nodes never deadlock.
    const copies = new Map<string, Arrival & { deliveries: number }>();
    for (const arrival of arrivals) {
      const first = copies.get(identityOf(arrival));
      copies.set(identityOf(arrival), { ...(first ?? arrival), deliveries: (first?.deliveries ?? 0) + 1 });
    }
    const sorted = [...copies.values()].toSorted((a, b) => (identityOf(a) < identityOf(b) ? -1 : 1));
    const now = this.clock.now();

    return this.database.transaction(async (tx) => {
      const erased = await this.ofErasedBuyers(tx, sorted);
      const rows = sorted.map((row) => (erased.has(row.id) ? { ...row, ...erasedEvent(now) } : row));
      // The bodies go as one binary parameter, because in an array they would travel as hex.
      let end = 0;
      const fields = rows.map(({ body, clues: _, ...row }) => ({
        ...row,
        start: (end += body.length) - body.length + 1,
        length: body.length,
      }));
      const bodies = Buffer.concat(rows.map(({ body }) => body));
      const stored = await tx.$queryRaw<Stored[]>`
        INSERT INTO "PaymentEvent" AS e (id, "accountId", "connectionId", "deliveryId", "providerEventId", type,
          "subjectId", "emailKey", outcome, deliveries, "erasedAt", body, "receivedAt", "lastReceivedAt")
        SELECT id, "accountId", "connectionId", "deliveryId", "providerEventId", type,
          "subjectId", "emailKey", outcome, deliveries, "erasedAt",
          substring(${bodies}::bytea FROM start FOR length), ${now}, ${now}
        FROM json_to_recordset(${JSON.stringify(fields)}::json) AS arrived(id text, "accountId" text, "connectionId" text,
          "deliveryId" text, "providerEventId" text, type text, "subjectId" text, "emailKey" text, outcome "EventOutcome",
          deliveries int, "erasedAt" timestamptz, start int, length int)
        ON CONFLICT ("connectionId", "deliveryId") DO UPDATE
          SET deliveries = e.deliveries + EXCLUDED.deliveries, "lastReceivedAt" = EXCLUDED."lastReceivedAt"
        RETURNING id, "accountId", "connectionId", "deliveryId", outcome`;
      await this.process(
        tx,
        stored.filter((row) => copies.get(identityOf(row))?.id === row.id),
      );
      const ids = new Map(stored.map((row) => [identityOf(row), row.id]));
      return arrivals.map((arrival) => ids.get(identityOf(arrival)));
    });
  }

  private async ofErasedBuyers(tx: Transaction, arrivals: Arrival[]): Promise<Set<string>> {
    const ids = new Set<string>();
    for (const accountId of [...new Set(arrivals.map((arrival) => arrival.accountId))].toSorted()) {
      const own = arrivals.filter((arrival) => arrival.accountId === accountId);
      const erased = await this.erasures.times(
        tx,
        accountId,
        own.flatMap(({ clues }) => clues),
      );
      for (const { id, clues } of own) if (clues.some((clue) => erased.has(clue))) ids.add(id);
    }
    return ids;
  }
}
