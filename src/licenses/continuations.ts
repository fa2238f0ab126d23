import { Injectable } from '@nestjs/common';
import { keyHashOf } from '../keys/reference.js';
import { Clock } from '../platform/clock.js';
import { type License, lock, type Order, type Transaction } from '../platform/database/database.js';
import { readSnapshot } from '../providers/order-snapshot.js';
import type { GrantLine } from './rules/grant-lines.js';
import { phaseAt, readTimeline } from './rules/timeline.js';

export function isRenewal(lines: GrantLine[]): boolean {
  return lines.every((line) => line.terms.renewal);
}

/** Decides whether a purchase carries on a license that the buyer already has. */
@Injectable()
export class Continuations {
  constructor(private readonly clock: Clock) {}

  /** The license that staff named, else the one that the checkout named, else the only one that fits the buyer's email. */
  async find(
    tx: Transaction,
    order: Order,
    { productId, lines }: { productId: string; lines: GrantLine[] },
    testMode: boolean,
  ): Promise<License | undefined> {
    const renewal = isRenewal(lines);
    const now = this.clock.now().getTime();
    // A live payment on a license from test mode would buy a key that no longer validates.
    const where = {
      accountId: order.accountId,
      productId,
      hold: null,
      testMode: testMode ? undefined : false,
    };
    const phase = (license: License): ReturnType<typeof phaseAt> | undefined =>
      phaseAt(readTimeline(license.timeline), now);

    const hash = keyHashOf(readSnapshot(order.snapshot)?.clientReference);
    const named = [
      ...(order.attachTo.length > 0 ? [{ id: { in: order.attachTo } }] : []),
      ...(hash ? [{ keys: { some: { hash } } }] : []),
    ];
    for (const match of named) {
      const license = await tx.license.findFirst({ where: { ...where, ...match } });
      if (license && (!renewal || phase(license)?.renewable)) return license;
    }
    if (!order.emailKey) return undefined;

    // Of two purchases at once, the second must see that the first has taken the trial.
    await lock(tx, `licenses of ${order.emailKey}`);
    const owned = await tx.license.findMany({ where: { ...where, emailKey: order.emailKey } });
    const fitting = owned.filter((license) =>
      renewal ? phase(license)?.renewable : phase(license)?.resumable,
    );
    return fitting.length === 1 ? fitting[0] : undefined;
  }
}
