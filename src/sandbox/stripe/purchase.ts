import { intentIdOf, subscriptionIdOf } from './actions/invoices.js';
import type { Ledger } from './ledger.js';
import type { Charge, Invoice, SandboxEvent } from './wire.js';

/** What a purchase made, as it stood at that moment. */
export interface Purchase {
  /** The subscription; otherwise the Checkout Session; otherwise the standalone invoice. */
  orderId: string;
  sessionId: string | null;
  subscriptionId: string | null;
  /** The first invoice. One-time lines beside a subscription are an order with this id. */
  invoiceId: string | null;
  paymentIntentId: string | null;
  customerId: string | null;
  events: SandboxEvent[];
}

/** A purchase, or the id of one of its objects. */
export type Ref = Purchase | string;

type Ids = Omit<Purchase, 'events'>;

export function idOf(ref: Ref): string {
  return typeof ref === 'string' ? ref : (ref.sessionId ?? ref.orderId);
}

/** The current ids around a session, a subscription (with its first invoice) or an invoice. */
export function idsOf(ledger: Ledger, ref: Ref): Ids {
  const id = idOf(ref);
  const session = ledger.sessions.find(id);
  const invoice = session
    ? ledger.invoices.find(session.invoice ?? '')
    : (ledger.invoices.where('subscription', id)[0] ?? ledger.invoices.find(id));
  if (!session && !invoice) throw new Error(`The sandbox has no session, subscription or invoice ${id}.`);
  const subscriptionId = (invoice && subscriptionIdOf(invoice)) ?? null;
  return {
    orderId: subscriptionId ?? id,
    sessionId: session?.id ?? null,
    subscriptionId,
    invoiceId: invoice?.id ?? null,
    paymentIntentId: session?.payment_intent ?? (invoice && intentIdOf(ledger, invoice.id)) ?? null,
    customerId: session?.customer ?? invoice?.customer ?? null,
  };
}

export function subscriptionIdFor(ledger: Ledger, ref: Ref): string {
  return idsOf(ledger, ref).subscriptionId ?? lacks(ref, 'subscription');
}

export function customerIdFor(ledger: Ledger, ref: Ref): string {
  return ledger.customers.find(idOf(ref))?.id ?? idsOf(ledger, ref).customerId ?? lacks(ref, 'customer');
}

/** Oldest first. An invoice's id means that invoice alone. */
export function invoicesFor(ledger: Ledger, ref: Ref): Invoice[] {
  const named = ledger.invoices.find(idOf(ref));
  if (named) return [named];
  const { subscriptionId, invoiceId } = idsOf(ledger, ref);
  if (subscriptionId) return ledger.invoices.where('subscription', subscriptionId);
  return invoiceId ? [ledger.invoices.get(invoiceId)] : [];
}

/** The newest invoice in the first of these statuses that has one. */
export function invoiceIdFor(ledger: Ledger, ref: Ref, ...statuses: Invoice['status'][]): string {
  const invoices = invoicesFor(ledger, ref);
  for (const status of statuses) {
    const invoice = invoices.findLast((candidate) => candidate.status === status);
    if (invoice) return invoice.id;
  }
  return lacks(ref, `${statuses.join(' or ')} invoice`);
}

/** The oldest payment intent in this status. */
export function intentIdFor(ledger: Ledger, ref: Ref, status: 'processing' | 'succeeded'): string {
  return (
    intentIdsFor(ledger, ref).find((id) => ledger.paymentIntents.get(id).status === status) ??
    lacks(ref, `${status} payment`)
  );
}

/** The first charge that succeeded. */
export function chargeFor(ledger: Ledger, ref: Ref): Charge {
  return ledger.charges.get(
    ledger.paymentIntents.get(intentIdFor(ledger, ref, 'succeeded')).latest_charge ?? '',
  );
}

/** Oldest payment first, and within a payment oldest first. */
export function reversalIdsFor(ledger: Ledger, kind: 'refunds' | 'disputes', ref: Ref): string[] {
  if (ledger[kind].find(idOf(ref))) return [idOf(ref)];
  return intentIdsFor(ledger, ref).flatMap((intentId) =>
    ledger[kind].where('payment_intent', intentId).map(({ id }) => id),
  );
}

export function lastReversalIdFor(ledger: Ledger, kind: 'refunds' | 'disputes', ref: Ref): string {
  return reversalIdsFor(ledger, kind, ref).at(-1) ?? lacks(ref, kind);
}

function intentIdsFor(ledger: Ledger, ref: Ref): string[] {
  const id = idOf(ref);
  const direct =
    ledger.paymentIntents.find(id)?.id ??
    ledger.sessions.find(id)?.payment_intent ??
    ledger.charges.find(id)?.payment_intent;
  return direct
    ? [direct]
    : invoicesFor(ledger, ref).flatMap((invoice) => intentIdOf(ledger, invoice.id) ?? []);
}

function lacks(ref: Ref, what: string): never {
  throw new Error(`${idOf(ref)} has no ${what}.`);
}
