import { Injectable } from '@nestjs/common';
import { Accounts } from '../accounts/accounts.js';
import { Clock } from '../platform/clock.js';
import {
  type Connection,
  Database,
  type PaymentEvent,
  type Transaction,
} from '../platform/database/database.js';
import { newId } from '../platform/ids.js';
import { emailKey } from '../platform/text.js';
import { Backlog } from '../platform/work/backlog.js';
import type { IncomingEvent } from '../providers/provider.js';

/** Stores verified webhooks. It talks to the database and to nothing else. */
@Injectable()
export class PaymentEvents {
  constructor(
    private readonly database: Database,
    private readonly accounts: Accounts,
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
    const { deliveryId, type, subjectId } = event;
    const id = newId('whk');
    const now = this.clock.now();
    const body = (await this.accounts.secrets(accountId)).eventBodies.sealBytes(bytes, id);
    const wrongMode = event.livemode !== null && event.livemode !== connection.livemode;
    const outcome = subjectId === null ? 'unused' : wrongMode ? 'wrong_mode' : 'received';

    return this.database.transaction(async (tx) => {
      const stored = await tx.paymentEvent.upsert({
        where: { connectionId_deliveryId: { connectionId, deliveryId } },
        create: {
          id,
          accountId,
          connectionId,
          deliveryId,
          providerEventId: event.eventId,
          type,
          subjectId,
          emailKey: emailKey(event.email),
          body,
          outcome,
          receivedAt: now,
          lastReceivedAt: now,
        },
        update: { deliveries: { increment: 1 }, lastReceivedAt: now },
        select: { id: true },
      });
      const duplicate = stored.id !== id;
      if (!duplicate) await this.process(tx, { id, accountId, outcome });
      return { id: stored.id, duplicate };
    });
  }

  /** Has the event's orders found and synced, if it is one that we can use. */
  async process(
    tx: Transaction,
    { id, accountId, outcome }: Pick<PaymentEvent, 'id' | 'accountId' | 'outcome'>,
  ): Promise<void> {
    if (outcome === 'unused' || outcome === 'wrong_mode') return;
    await this.backlog.request(tx, 'locate', { accountId, subjectId: id });
  }

  async body(event: PaymentEvent): Promise<Buffer> {
    return (await this.accounts.secrets(event.accountId)).eventBodies.openBytes(event.body, event.id);
  }
}
