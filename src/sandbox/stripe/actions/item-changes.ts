import { periodFrom } from '../calendar.js';
import type { Ledger } from '../ledger.js';
import { subscriptionItemShape } from '../shapes/subscription.js';
import type { InvoiceLine, Price, Subscription, SubscriptionItem } from '../wire.js';
import { itemsOf, periodEnd, running, updateSubscription } from './cancellations.js';
import { priceLine } from './catalog.js';
import { periodLine, prorationLine } from './invoice-lines.js';
import type { InvoiceOutcome } from './invoices.js';
import { bill, storeItems } from './subscriptions.js';

export interface Proration {
  /** As Stripe's `proration_behavior`. The default puts the prorations on the next invoice. */
  proration?: 'create_prorations' | 'always_invoice' | 'none';
  /** Of the invoice, if the change makes one. */
  outcome?: InvoiceOutcome;
}

export interface ItemChange extends Proration {
  /** The current price of the item to change. Default: the first item. */
  from?: string;
  price?: string;
  quantity?: number;
}

export function changeItem(ledger: Ledger, id: string, change: ItemChange): void {
  const subscription = running(ledger, id);
  const old = itemWith(ledger, id, change.from);
  const line = priceLine(ledger, change.price ?? old.price.id, change.quantity ?? old.quantity);
  // A new interval cannot share the old period, so it starts, and is billed, now.
  const restarts = subscription.status !== 'trialing' && !sameInterval(old.price, line.price);
  const period = restarts
    ? periodFrom(ledger.now(), line.price)
    : { start: old.current_period_start, end: old.current_period_end };
  const item = subscriptionItemShape(old, id, line, period);
  const items = itemsOf(ledger, id).map((other) => (other === old ? item : other));
  const credit = prorationLine(ledger, old, 'Unused');
  if (restarts) replaceItems(ledger, subscription, items, change, [credit], periodLine(ledger, item));
  else replaceItems(ledger, subscription, items, change, [credit, prorationLine(ledger, item, 'Remaining')]);
}

export function addItem(
  ledger: Ledger,
  id: string,
  priceId: string,
  options: Proration & { quantity?: number },
): void {
  const subscription = running(ledger, id);
  const line = priceLine(ledger, priceId, options.quantity);
  const items = itemsOf(ledger, id);
  const peer = items.find(
    ({ price }) => subscription.status === 'trialing' || sameInterval(price, line.price),
  );
  const period = peer
    ? { start: peer.current_period_start, end: peer.current_period_end }
    : periodFrom(ledger.now(), line.price);
  const item = subscriptionItemShape(ledger.stamp('si'), id, line, period);
  replaceItems(ledger, subscription, [...items, item], options, [prorationLine(ledger, item, 'Remaining')]);
}

export function removeItem(ledger: Ledger, id: string, priceId: string, options: Proration): void {
  const subscription = running(ledger, id);
  const item = itemWith(ledger, id, priceId);
  const items = itemsOf(ledger, id).filter((other) => other !== item);
  if (items.length === 0) throw new Error(`${id} must keep one item. Cancel it instead.`);
  replaceItems(ledger, subscription, items, options, [prorationLine(ledger, item, 'Unused')]);
}

function replaceItems(
  ledger: Ledger,
  subscription: Subscription,
  items: SubscriptionItem[],
  { proration, outcome }: Proration,
  prorations: InvoiceLine[],
  newPeriod?: InvoiceLine,
): void {
  const { id, status } = subscription;
  if (new Set(items.map(({ price }) => price.id)).size < items.length)
    throw new Error(`${id} cannot have two items with the same price.`);
  const changes: Partial<Subscription> = { items: storeItems(ledger, id, items) };
  if (subscription.cancel_at_period_end) changes.cancel_at = periodEnd(items);
  if (newPeriod && items.length === 1) changes.billing_cycle_anchor = newPeriod.period.start;

  const billable = status !== 'trialing' && status !== 'paused';
  const lines = [
    ...(billable && proration !== 'none' ? prorations : []),
    ...(billable && newPeriod ? [newPeriod] : []),
  ];
  if (billable && (newPeriod || proration === 'always_invoice')) {
    return bill(ledger, id, { changes, lines, invoice: { billing_reason: 'subscription_update' }, outcome });
  }
  ledger.pendingLines.set(id, [...(ledger.pendingLines.get(id) ?? []), ...lines]);
  updateSubscription(ledger, id, changes);
}

function itemWith(ledger: Ledger, id: string, priceId: string | undefined): SubscriptionItem {
  const item = itemsOf(ledger, id).find(({ price }) => priceId === undefined || price.id === priceId);
  if (!item) throw new Error(`${id} has no item with the price ${priceId}.`);
  return item;
}

function sameInterval({ recurring: a }: Price, { recurring: b }: Price): boolean {
  return a?.interval === b?.interval && a?.interval_count === b?.interval_count;
}
