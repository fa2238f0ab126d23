import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Deliveries, type MailRequest } from '../deliveries/deliveries.js';
import { Clock } from '../platform/clock.js';
import { Database, type License, type Prisma, type Transaction } from '../platform/database/database.js';
import { newId } from '../platform/ids.js';
import { Log } from '../platform/log.js';
import { emailKey } from '../platform/text.js';
import { Backlog } from '../platform/work/backlog.js';
import type { WorkItem } from '../platform/work/work-kind.js';
import { Workers } from '../platform/work/workers.js';
import { readSnapshot } from '../providers/order-snapshot.js';
import { entriesBetween, History, type Trigger } from './history.js';
import { keyMail } from './license-mail.js';
import { readLines } from './rules/grant-lines.js';
import { type LicenseFacts, type Phase, readTimeline, timelineOf } from './rules/timeline.js';
import { isUsable } from './rules/transitions.js';

const SOURCES = {
  grants: {
    include: { order: { select: { id: true, snapshot: true, email: true, name: true } } },
    orderBy: { id: 'asc' },
  },
  keys: { where: { replacedAt: null } },
} satisfies Prisma.LicenseInclude;

type Loaded = Prisma.LicenseGetPayload<{ include: typeof SOURCES }>;

/** The one place where a license's state is written, with its history and the emails that must follow. */
@Injectable()
export class Recomputer implements OnModuleInit {
  constructor(
    private readonly database: Database,
    private readonly history: History,
    private readonly deliveries: Deliveries,
    private readonly backlog: Backlog,
    private readonly workers: Workers,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  onModuleInit(): void {
    this.workers.handle('refresh', { concurrency: 4, run: (item) => this.refresh(item) });
  }

  /** Locked in id order, so that two transactions never wait on each other. */
  async lock(tx: Transaction, ids: string[]): Promise<void> {
    await tx.$queryRaw`SELECT id FROM "License" WHERE id = ANY(${ids}) ORDER BY id FOR NO KEY UPDATE`;
  }

  /** Licenses recomputed together share their emails. */
  async recompute(tx: Transaction, accountId: string, ids: string[], trigger: Trigger): Promise<License[]> {
    if (ids.length === 0) return [];
    await this.lock(tx, ids);
    const licenses: License[] = [];
    const mail: MailRequest[] = [];
    for (const before of await tx.license.findMany({
      where: { id: { in: ids } },
      include: SOURCES,
      orderBy: { id: 'asc' },
    })) {
      const after = await this.store(tx, before, trigger);
      licenses.push(after);
      mail.push(...keyMails(before, after));
    }
    await this.deliveries.request(tx, accountId, mail);
    return licenses;
  }

  private async store(tx: Transaction, before: Loaded, trigger: Trigger): Promise<License> {
    const now = this.clock.now();
    const timeline = timelineOf(factsOf(before), now.getTime());
    const [phase, next] = timeline;
    const { email, name } = ownerOf(before);
    const after = await tx.license.update({
      where: { id: before.id },
      data: {
        status: phase.status,
        timeline,
        firstUsableAt: before.firstUsableAt ?? (isUsable(phase.status) ? now : null),
        email,
        emailKey: emailKey(email),
        name,
      },
    });

    const previous: Phase | undefined = readTimeline(before.timeline)[0];
    const entries = entriesBetween(previous, phase);
    if (previous && after.emailKey !== before.emailKey) {
      entries.push({
        cause: 'email_changed',
        detail: "The customer's email address changed at the provider.",
      });
    }
    await this.history.append(tx, after, trigger, entries);
    if (after.status !== before.status) {
      this.log.info('license moved', {
        licenseId: after.id,
        from: before.status,
        to: after.status,
        cause: phase.cause,
      });
    }
    if (next && trigger !== 'clock') {
      await this.backlog.request(
        tx,
        'refresh',
        { accountId: after.accountId, subjectId: after.id },
        new Date(next.from),
      );
    }
    return after;
  }

  /** The verdict has already followed the timeline. This writes down the move and sends its email. */
  private async refresh({ accountId, subjectId: id }: WorkItem): Promise<Date | undefined> {
    const { orderId } = await this.database.license.findUniqueOrThrow({ where: { id } });
    // A bundle's licenses turn at the same moment, and should do so in one email.
    const together = orderId
      ? await this.database.license.findMany({ where: { orderId }, select: { id: true } })
      : [{ id }];
    const ids = together.map((license) => license.id);
    const licenses = await this.database.transaction((tx) => this.recompute(tx, accountId, ids, 'clock'));
    const next = readTimeline(licenses.find((license) => license.id === id)?.timeline)[1];
    return next && new Date(next.from);
  }
}

function factsOf(license: Loaded): LicenseFacts {
  return {
    grants: license.grants.map(({ lines, removed, order }) => ({
      lines: readLines(lines),
      removed,
      payment: readSnapshot(order?.snapshot)?.payment ?? null,
    })),
    hold: license.hold,
    extendedUntil: license.extendedUntil?.getTime() ?? null,
    seatsOverride: license.seatsOverride,
    keptAfterRefund: license.keptAfterRefund,
  };
}

/** The buyer of the order that issued it, until staff name someone else. */
function ownerOf(license: Loaded): Pick<License, 'email' | 'name'> {
  const order = license.grants.find((grant) => grant.orderId === license.orderId)?.order;
  return order && !license.ownerSetByStaff ? order : license;
}

function keyMails(before: Loaded, after: License): MailRequest[] {
  return before.keys.flatMap((key) => {
    const missedOldAddress = before.firstUsableAt && !key.sentAt && after.emailKey !== before.emailKey;
    if (missedOldAddress) return [keyMail(`send-key:${key.id}:${newId('to')}`, after, key)];
    return isUsable(after.status) ? [keyMail(`send-key:${key.id}`, after, key)] : [];
  });
}
