import type Stripe from 'stripe';
import type { OrderLine, OrderSnapshot, SubscriptionPayment } from '../order-snapshot.js';
import type { FetchRequest } from '../provider.js';
import { all, clientReference, idOf, PAGE, person, text, time, translate } from './fields.js';
import { invoiceOrder, readInvoice, type ReadInvoice } from './invoices.js';

/**
 * Refunds and disputes are read for this many of the newest payments, so a sync costs the same however
 * old the subscription is. An event or a reconciliation flags any older one that needs it.
 */
const RECENT_PAYMENTS = 3;

const STATUS: Record<string, SubscriptionPayment['status']> = {
  incomplete: 'incomplete',
  incomplete_expired: 'ended',
  trialing: 'trialing',
  active: 'running',
  past_due: 'overdue',
  unpaid: 'unpaid',
  paused: 'paused',
  canceled: 'ended',
};

export async function fetchSubscription(
  stripe: Stripe,
  request: FetchRequest,
  again = true,
): Promise<OrderSnapshot[]> {
  const { id, inspect } = request;
  const [session] = (await stripe.checkout.sessions.list({ subscription: id, limit: 1 })).data;
  const invoices = await readInvoices(stripe, id, inspect);
  // Last, so that nothing read above is newer than the status that decides.
  const subscription = await stripe.subscriptions.retrieve(id, { expand: ['customer'] });
  const items = await itemsOf(stripe, subscription);

  const latest = idOf(subscription.latest_invoice);
  if (latest && !invoices.some(({ invoice }) => invoice.id === latest)) {
    // It was billed in mid-fetch, so the older invoices may have moved too. If the list only lags, go on.
    if (again) return fetchSubscription(stripe, request, false);
    invoices.push(await readInvoice(stripe, await stripe.invoices.retrieve(latest), true));
  }
  const neverStarted = subscription.status.startsWith('incomplete');
  if (neverStarted && session && session.status !== 'complete') return [];

  const first = invoices[0]?.invoice;
  const buyer = person(
    session?.customer_details ?? { email: first?.customer_email, name: first?.customer_name },
  );
  const { customer: owner } = subscription;
  const customer = typeof owner === 'string' || !owner || owner.deleted ? null : person(owner);
  const references = [session?.id, idOf(owner), ...invoices.flatMap((read) => read.references)];
  const order: OrderSnapshot = {
    ref: { type: 'subscription', id },
    placedAt: time(subscription.created),
    invoiceId: null,
    checkoutId: session?.id ?? null,
    clientReference: clientReference(session, subscription),
    buyer,
    customer,
    lines: items.map(itemLine),
    payment: { ...subscriptionTerms(subscription, items), bills: invoices.map((read) => read.bill) },
    references: [...new Set(references.filter((reference) => typeof reference === 'string'))],
  };
  const beside = invoices.filter((read) => read.oneTimeLines.length > 0 && read.invoice.status !== 'draft');
  return [
    order,
    ...beside.map((read) => {
      const item = { ...invoiceOrder(read), buyer, customer, clientReference: order.clientReference };
      // The session's id should lead to all that was bought in it.
      if (!session || read.invoice !== first) return item;
      return { ...item, checkoutId: session.id, references: [...read.references, session.id] };
    }),
  ];
}

export async function itemsOf(
  stripe: Stripe,
  { id, items }: Stripe.Subscription,
): Promise<Stripe.SubscriptionItem[]> {
  return items.has_more ? all(stripe.subscriptionItems.list({ subscription: id, ...PAGE })) : items.data;
}

/** All that a subscription says of its own payment record, without its invoices. */
export function subscriptionTerms(
  subscription: Stripe.Subscription,
  items: Stripe.SubscriptionItem[],
): Omit<SubscriptionPayment, 'bills'> {
  const periodEnds = items.map((item) => time(item.current_period_end));
  const periodEnd = periodEnds.length > 0 ? Math.min(...periodEnds) : null;
  return {
    kind: 'subscription',
    status: translate(STATUS, subscription.status, 'subscription status'),
    collectionPaused: Boolean(subscription.pause_collection),
    periodEnd,
    cancelAt: time(subscription.cancel_at) ?? (subscription.cancel_at_period_end ? periodEnd : null),
  };
}

export function itemLine({ price, quantity }: Stripe.SubscriptionItem): OrderLine {
  return { price: price.id, description: text(price.nickname), quantity: quantity ?? 1 };
}

/** Oldest first. */
async function readInvoices(
  stripe: Stripe,
  subscription: string,
  inspect: FetchRequest['inspect'],
): Promise<ReadInvoice[]> {
  const newestFirst = await all(stripe.invoices.list({ subscription, ...PAGE }));
  const recent = newestFirst.filter((invoice) => invoice.amount_paid > 0).slice(0, RECENT_PAYMENTS);
  const invoices: ReadInvoice[] = [];
  for (const invoice of newestFirst.toReversed()) {
    const wanted = inspect === 'all' || inspect.includes(invoice.id) || recent.includes(invoice);
    invoices.push(await readInvoice(stripe, invoice, wanted));
  }
  return invoices;
}
