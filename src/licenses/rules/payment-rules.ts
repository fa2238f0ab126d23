import { DAY } from '../../platform/clock.js';
import {
  type Bill,
  billsOf,
  type Dispute,
  firstPayment,
  type PaymentRecord,
  type SubscriptionPayment,
} from '../../providers/order-snapshot.js';
import type { Cause } from './transitions.js';

export interface Leniency {
  graceDays: number;
  keptAfterRefund: boolean;
}

/** What a payment record means at `now`. The first rule that matches wins; no event has a say. */
export function paymentCause(payment: PaymentRecord, leniency: Leniency, now: number): Cause {
  return payment.kind === 'one_time'
    ? oneTimeCause(payment.bill, leniency, now)
    : subscriptionCause(payment, leniency, now);
}

function oneTimeCause(bill: Bill, { keptAfterRefund }: Leniency, now: number): Cause {
  const refunded = isRefundedInFull(bill);
  if (refunded && !keptAfterRefund) return 'refunded';
  if (hasDispute(bill, 'lost')) return 'chargeback_lost';
  if (bill.status === 'failed' || bill.status === 'waived') return 'payment_failed';
  if (hasDispute(bill, 'open')) return 'chargeback_open';
  if (bill.status !== 'paid') return isDue(bill, now) ? 'awaiting_payment' : 'invoiced';
  if (refunded) return 'kept_after_refund';
  return bill.amount > 0 ? 'paid' : 'free';
}

function subscriptionCause(subscription: SubscriptionPayment, { graceDays }: Leniency, now: number): Cause {
  const { status, cancelAt, bills } = subscription;
  if (status === 'ended' || (cancelAt !== null && cancelAt <= now)) return 'subscription_ended';

  const lastPaid = bills.findLast((bill) => bill.status === 'paid' && bill.amount > 0);
  if (bills.some((bill) => hasDispute(bill, 'open'))) return 'chargeback_open';
  if (lastPaid && hasDispute(lastPaid, 'lost')) return 'chargeback_unpaid';
  if (status === 'unpaid' || status === 'paused') return status;

  if (status === 'incomplete' || awaitsFirstPayment(subscription, now)) return 'awaiting_payment';
  if (isOverdue(subscription, now)) {
    return lastPaid && now < graceStart(subscription) + graceDays * DAY ? 'payment_overdue' : 'grace_over';
  }

  if (status === 'trialing') return 'trialing';
  if (subscription.collectionPaused) return 'collection_paused';
  if (lastPaid) return 'paid';
  return bills.some((bill) => bill.status === 'open') ? 'invoiced' : 'free';
}

/** A subscription can be `running` without a cent having arrived: with a bank debit it starts that way. */
function awaitsFirstPayment(subscription: SubscriptionPayment, now: number): boolean {
  if (firstPayment(subscription)) return false;
  const [first] = subscription.bills;
  if (!first) return false;
  const forgiven = first.status === 'waived' && subscription.collectionPaused;
  // With deferred billing the first bill is a renewal, and spends an hour as a draft like any other.
  const drafted = first.status === 'upcoming' && first.periodic;
  if (first.amount > 0 && first.status !== 'paid' && !forgiven && !drafted && isDue(first, now)) return true;
  // After a free start, a failure is an overdue payment; only a debit in flight, or a dropped one, is awaited.
  if (subscription.status === 'overdue') return false;
  return unsettled(subscription).some(
    (bill) => bill.status === 'failed' || (bill.status === 'open' && bill.dueAt === null),
  );
}

function isOverdue(subscription: SubscriptionPayment, now: number): boolean {
  // An open bill with no due date may be a debit in flight, so there the provider's word counts.
  const late = (bill: Bill): boolean => bill.status === 'open' && bill.dueAt !== null && bill.dueAt <= now;
  // Giving up on a renewal sets the subscription running again, though the period was never paid for.
  const collecting = subscription.status === 'running' && !subscription.collectionPaused;
  const givenUp = (bill: Bill): boolean => collecting && bill.status === 'failed' && bill.periodic;
  return (
    subscription.status === 'overdue' || unsettled(subscription).some((bill) => late(bill) || givenUp(bill))
  );
}

/** Grace runs from the provider's dates, never from when we noticed. */
function graceStart(subscription: SubscriptionPayment): number {
  const bills = unsettled(subscription);
  const owed = bills.findIndex((bill) => bill.status === 'open' || bill.status === 'failed');
  // Periods that the seller chose not to collect for are not the buyer's delay.
  const uncollected = bills.slice(0, Math.max(owed, 0)).map((bill) => bill.coversUntil ?? 0);
  return bills[owed]?.dueAt ?? Math.max(paidThrough(subscription) ?? 0, ...uncollected);
}

/** The bills since the last paid one. */
function unsettled({ bills }: SubscriptionPayment): Bill[] {
  return bills.slice(bills.findLastIndex((bill) => bill.status === 'paid') + 1);
}

/** The end of the last period that was paid for. A provider advances periods even when a renewal fails. */
export function paidThrough(payment: PaymentRecord): number | null {
  if (payment.kind === 'one_time') return null;
  return (
    payment.bills.findLast((bill) => bill.status === 'paid' && bill.coversUntil !== null)?.coversUntil ?? null
  );
}

/** As `paidThrough`, but counting only money that the seller has kept. */
export function keptThrough(subscription: SubscriptionPayment): number | null {
  const kept = (bill: Bill): boolean =>
    bill.amount > 0 && !isRefundedInFull(bill) && !hasDispute(bill, 'open') && !hasDispute(bill, 'lost');
  return paidThrough({ ...subscription, bills: subscription.bills.filter(kept) });
}

/** Every time at which `paymentCause` may change with no change to the record. */
export function turningPoints(payment: PaymentRecord, graceDays: number): number[] {
  const dueDates = billsOf(payment).map((bill) => (bill.status === 'paid' ? null : bill.dueAt));
  const ends =
    payment.kind === 'subscription' ? [payment.cancelAt, graceStart(payment) + graceDays * DAY] : [];
  return [...dueDates, ...ends].filter((time) => time !== null);
}

export function isRefundedInFull({ collected, refunds, disputes }: Bill): boolean {
  const sum = (items: { amount: number }[]): number => items.reduce((total, item) => total + item.amount, 0);
  // The larger, not the total: money returned to head off a chargeback may be listed as a refund too.
  const returned = Math.max(
    sum(refunds.filter((refund) => refund.status === 'succeeded')),
    sum(disputes.filter((dispute) => dispute.status === 'refunded')),
  );
  return collected > 0 && returned >= collected;
}

function hasDispute(bill: Bill, status: Dispute['status']): boolean {
  return bill.disputes.some((dispute) => dispute.status === status);
}

function isDue(bill: Bill, now: number): boolean {
  return bill.dueAt === null || bill.dueAt <= now;
}
