// What each license should be, from the design's table of states and the story's own actions.
// It imports nothing from src/, and reads nothing back from the provider or the database.
import { type Line, type Offer, OFFERS } from './offers.js';

export const DAY = 86_400_000;

export type State = 'active' | 'past_due' | 'pending' | 'suspended' | 'canceled';

/** Money that arrived. */
export interface Payment {
  /** The provider's name for it. */
  ref: string;
  amount: number;
  refunds: { amount: number; status: 'pending' | 'succeeded' | 'failed' }[];
  dispute?: 'inquiry' | 'open' | 'won' | 'lost';
}

export interface Order {
  id: string;
  recurring: boolean;
  lines: Line[];
  email: string;
  /** Oldest first. */
  payments: Payment[];
  /** When the first payment is owed from, while it has not arrived. */
  firstOwedAt?: number;
  /** The one-time payment failed, or the subscription ended. */
  over?: boolean;
  cancelAt?: number;
  halted?: 'unpaid' | 'paused';
  /** Paid-through, or the due date, of a later payment that has not arrived. */
  overdueFrom?: number;
}

export interface License {
  order: Order;
  product: string;
  hold?: 'suspended' | 'canceled';
  extendedUntil?: number;
  seats?: number;
  keptAfterRefund?: boolean;
  owner?: string;
}

export function isUsable(state: string | null | undefined): boolean {
  return state === 'active' || state === 'past_due';
}

export function productsOf({ lines }: Order): string[] {
  return [...new Set(lines.flatMap(({ offer }) => Object.keys(OFFERS[offer].gives)))];
}

/** Undefined once the product has left the order. */
export function termsOf({ order, product, seats: staffSeats }: License) {
  const lines = order.lines.flatMap(({ offer, quantity }) => {
    const terms = (OFFERS[offer] as Offer).gives[product];
    return terms ? [{ ...terms, quantity }] : [];
  });
  if (lines.length === 0) return undefined;
  const seats = sum(lines.map((line) => (line.seats ?? Infinity) * line.quantity));
  return {
    quantity: sum(lines.map((line) => line.quantity)),
    seats: staffSeats ?? (seats === Infinity ? null : seats),
    graceDays: Math.max(...lines.map((line) => line.graceDays)),
  };
}

export function ownerOf(license: License): string {
  return license.owner ?? license.order.email;
}

export function stateOf(license: License, now: number): State {
  return license.hold ?? stateWithoutHold(license, now);
}

export function stateWithoutHold(license: License, now: number): State {
  const { state, moneyWentBack } = paymentSays(license, now);
  return now < (license.extendedUntil ?? 0) && !moneyWentBack ? 'active' : state;
}

/** The first matching row wins. */
function paymentSays(license: License, now: number): { state: State; moneyWentBack?: boolean } {
  const { recurring, payments, over, cancelAt, halted, firstOwedAt, overdueFrom } = license.order;
  const terms = termsOf(license);
  const last = payments.at(-1);
  const passed = (time: number | undefined) => time !== undefined && time <= now;

  if (over || passed(cancelAt) || !terms) return { state: 'canceled' };
  if (!recurring && last && ((isRefunded(last) && !license.keptAfterRefund) || last.dispute === 'lost'))
    return { state: 'canceled', moneyWentBack: true };
  if (payments.some(({ dispute }) => dispute === 'open') || last?.dispute === 'lost')
    return { state: 'suspended', moneyWentBack: true };
  if (halted) return { state: 'suspended' };
  if (passed(firstOwedAt)) return { state: 'pending' };
  if (passed(overdueFrom))
    return { state: last && now < overdueFrom! + terms.graceDays * DAY ? 'past_due' : 'suspended' };
  return { state: 'active' };
}

function isRefunded({ amount, refunds }: Payment): boolean {
  return sum(refunds.map((refund) => (refund.status === 'succeeded' ? refund.amount : 0))) >= amount;
}

export function sum(numbers: number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}
