import { isDeepStrictEqual } from 'node:util';
import type { PaymentRecord } from '../../providers/order-snapshot.js';
import { combine, type GrantLine } from './grant-lines.js';
import { paidThrough, paymentCause, turningPoints } from './payment-rules.js';
import { type Cause, isUsable, type State, stateOf, STATES } from './transitions.js';

export interface GrantFacts {
  lines: GrantLine[];
  removed: boolean;
  /** Null for a grant with no order. */
  payment: PaymentRecord | null;
}

export interface LicenseFacts {
  /** Oldest first. */
  grants: GrantFacts[];
  hold: 'suspended' | 'revoked' | null;
  extendedUntil: number | null;
  seatsOverride: number | null;
  keptAfterRefund: boolean;
}

/** What a license is at one moment. */
export type Standing = {
  status: State;
  cause: Cause;
  planId: string;
  plan: string;
  quantity: number;
  seats: number | null;
  paidThrough: number | null;
};

export type Phase = Standing & { from: number };

/** The present phase, then each that time alone will bring. */
export type Timeline = [Phase, ...Phase[]];

/** An extension gives time. It does not stand in for money that has gone back to the buyer. */
export const BEYOND_EXTENSION: readonly Cause[] = [
  'refunded',
  'chargeback_open',
  'chargeback_lost',
  'chargeback_unpaid',
];

export function standingAt(facts: LicenseFacts, now: number): Standing {
  const rank = ({ status }: Standing): number => STATES.indexOf(status);
  // Among equals the newest grant speaks.
  const best = facts.grants
    .map((grant) => grantStanding(grant, facts, now))
    .reduce((leader, next) => (rank(next) <= rank(leader) ? next : leader));
  const cause = adjusted(best.cause, facts, now);
  return { ...best, cause, status: stateOf(cause), seats: facts.seatsOverride ?? best.seats };
}

function grantStanding(
  { lines, removed, payment }: GrantFacts,
  { keptAfterRefund }: LicenseFacts,
  now: number,
): Standing {
  const { terms, ...bought } = combine(lines);
  const paymentSays = payment
    ? paymentCause(payment, { graceDays: terms.graceDays, keptAfterRefund }, now)
    : 'issued';
  const cause = removed ? 'product_removed' : paymentSays;
  return {
    ...bought,
    cause,
    status: stateOf(cause),
    seats: terms.seats,
    paidThrough: payment && paidThrough(payment),
  };
}

function adjusted(cause: Cause, { hold, extendedUntil }: LicenseFacts, now: number): Cause {
  if (hold) return hold === 'revoked' ? 'revoked_by_staff' : 'suspended_by_staff';
  const extended = extendedUntil !== null && now < extendedUntil;
  return extended && stateOf(cause) !== 'active' && !BEYOND_EXTENSION.includes(cause) ? 'extended' : cause;
}

export function timelineOf(facts: LicenseFacts, now: number): Timeline {
  const times = facts.grants
    .flatMap(({ payment, lines }) => (payment ? turningPoints(payment, combine(lines).terms.graceDays) : []))
    .concat(facts.extendedUntil ?? [])
    .filter((time) => time > now)
    .toSorted((a, b) => a - b);
  let last = standingAt(facts, now);
  const timeline: Timeline = [{ ...last, from: now }];
  for (const from of times) {
    const next = standingAt(facts, from);
    if (!isDeepStrictEqual(next, last)) timeline.push({ ...next, from });
    last = next;
  }
  return timeline;
}

export function readTimeline(stored: unknown): Timeline {
  return stored as Timeline;
}

export function phaseAt(timeline: Timeline, now: number): Phase {
  return timeline.findLast((phase) => phase.from <= now) ?? timeline[0];
}

/** When a license that works now will stop, unless something changes first. */
export function endOfAccess(timeline: Timeline, now: number): number | null {
  if (!isUsable(phaseAt(timeline, now).status)) return null;
  return timeline.find((phase) => phase.from > now && !isUsable(phase.status))?.from ?? null;
}
