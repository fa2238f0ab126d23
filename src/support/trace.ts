import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Clock, iso } from '../platform/clock.js';
import { Database, type Order } from '../platform/database/database.js';
import { timeField } from '../platform/http/fields.js';
import {
  emailView,
  eventView,
  historyView,
  LICENSE_PARTS,
  licenseView,
  orderView,
  viewEmail,
  viewEvent,
  viewHistory,
  viewLicense,
  viewOrder,
} from './views.js';

const step = { at: timeField, summary: z.string().describe('The step in plain words.') };

const stepView = z
  .discriminatedUnion('kind', [
    z.object({ kind: z.literal('webhook'), ...step, event: eventView }),
    z.object({ kind: z.literal('reconciliation'), ...step, reconciliationId: z.string() }),
    z.object({
      kind: z.literal('sync'),
      ...step,
      orderId: z.string(),
      outcome: z.enum(['applied', 'stale', 'failed']),
    }),
    z.object({ kind: z.literal('license'), ...step, entry: historyView }),
    z.object({
      kind: z.literal('operation'),
      ...step,
      operationKey: z.string(),
      suppressed: z.int(),
      emailId: z.string().nullable(),
    }),
    z.object({ kind: z.literal('email'), ...step, email: emailView }),
    z.object({ kind: z.literal('staff'), ...step, action: z.string(), actor: z.string() }),
  ])
  .meta({ id: 'TraceStep' });
export type Step = z.output<typeof stepView>;

export const traceView = z
  .object({
    orders: z.array(orderView),
    licenses: z.array(licenseView),
    steps: z.array(stepView).describe('Oldest first.'),
  })
  .meta({ id: 'Trace' });
export type TraceView = z.output<typeof traceView>;

const times = (count: number): string => (count === 1 ? 'once' : `${count} times`);

const EMAIL_OUTCOMES = {
  pending: 'is waiting',
  sent: 'was accepted',
  refused: 'was refused',
  no_address: 'has no address',
  skipped: 'was dropped',
} as const;

/** An order's whole story, gathered from every table that had a part in it. */
@Injectable()
export class Trace {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
  ) {}

  /** A subscription and the items bought beside it share their events, so they are told together. */
  async ofOrder({ id, parentId }: Order): Promise<TraceView> {
    const root = parentId ?? id;
    const orders = await this.database.order.findMany({
      where: { OR: [{ id: root }, { parentId: root }] },
      orderBy: { id: 'asc' },
    });
    const licenses = await this.database.license.findMany({
      where: { grants: { some: { orderId: { in: orders.map((order) => order.id) } } } },
      include: LICENSE_PARTS,
      orderBy: { id: 'asc' },
    });
    const licenseIds = licenses.map((license) => license.id);
    const steps = [...(await this.orderSteps(orders, licenseIds)), ...(await this.licenseSteps(licenseIds))];
    return {
      orders: orders.map((order) => viewOrder(order, this.clock.now())),
      licenses: licenses.map((license) => viewLicense(license, this.clock.now())),
      steps: steps.toSorted((a, b) => a.at.localeCompare(b.at)),
    };
  }

  private async orderSteps(orders: Order[], licenseIds: string[]): Promise<Step[]> {
    const ids = orders.map((order) => order.id);
    const orderBy = { id: 'asc' } as const;
    // An event that has not been matched yet is part of the story too, often the part that explains it.
    const unmatched = orders.map(({ connectionId, providerOrderId, references }) => ({
      connectionId,
      outcome: { not: 'matched' as const },
      subjectId: { in: [providerOrderId, ...references] },
    }));
    const events = await this.database.paymentEvent.findMany({
      where: { OR: [{ orderIds: { hasSome: ids } }, ...unmatched] },
      omit: { body: true },
      orderBy,
    });
    const differences = await this.database.difference.findMany({ where: { orderId: { in: ids } }, orderBy });
    const syncs = await this.database.sync.findMany({ where: { orderId: { in: ids } }, orderBy });
    const actions = await this.database.auditEntry.findMany({
      where: { subjectId: { in: [...ids, ...licenseIds, ...events.map((event) => event.id)] } },
      orderBy,
    });
    return [
      ...events.map(viewEvent).map((event): Step => ({
        kind: 'webhook',
        at: event.receivedAt,
        summary: `Webhook ${event.type} (${event.providerEventId}) received ${times(event.deliveries)}.`,
        event,
      })),
      ...differences.map(({ at, reason, reconciliationId }): Step => ({
        kind: 'reconciliation',
        at: iso(at),
        summary: `Reconciliation asked for a sync. ${reason}`,
        reconciliationId,
      })),
      ...actions.map(({ at, action, actor }): Step => ({
        kind: 'staff',
        at: iso(at),
        summary: `${actor}: ${action}.`,
        action,
        actor,
      })),
      ...syncs.map(({ at, orderId, outcome, decision }): Step => ({
        kind: 'sync',
        at: iso(at),
        summary: `Sync ${outcome}. ${decision}`,
        orderId,
        outcome,
      })),
    ];
  }

  private async licenseSteps(ids: string[]): Promise<Step[]> {
    const where = { licenseId: { in: ids } };
    const history = await this.database.historyEntry.findMany({ where, orderBy: { id: 'asc' } });
    const operations = await this.database.operation.findMany({ where, orderBy: { key: 'asc' } });
    const emails = await this.database.delivery.findMany({
      where: { operations: { some: where } },
      orderBy: { id: 'asc' },
    });
    return [
      ...history.map(viewHistory).map((entry): Step => {
        const move = entry.from
          ? `License went from ${entry.from} to ${entry.to}. `
          : `License issued as ${entry.to}. `;
        return { kind: 'license', at: entry.at, summary: `${entry.to ? move : ''}${entry.detail}`, entry };
      }),
      ...operations.map(({ createdAt, key, suppressed, deliveryId }): Step => ({
        kind: 'operation',
        at: iso(createdAt),
        summary: `Operation ${key} was recorded${suppressed > 0 ? `, and a repeat suppressed ${times(suppressed)}` : ''}.`,
        operationKey: key,
        suppressed,
        emailId: deliveryId,
      })),
      ...emails.map(viewEmail).map((email): Step => ({
        kind: 'email',
        at: email.sentAt ?? email.createdAt,
        summary: [
          `The ${email.kind.replaceAll('_', ' ')} email`,
          email.to && `to ${email.to}`,
          `${EMAIL_OUTCOMES[email.status]}.`,
          email.messageId,
          email.answer,
        ]
          .filter(Boolean)
          .join(' '),
        email,
      })),
    ];
  }
}
