import type Stripe from 'stripe';
import type { Bill, OrderLine, OrderSnapshot } from '../order-snapshot.js';
import { all, clientReference, idOf, PAGE, person, text, time, translate } from './fields.js';
import { reversalsOf } from './reversals.js';

/** A payment-mode Checkout Session, which is also what a Payment Link makes. */
export async function fetchSession(stripe: Stripe, id: string): Promise<OrderSnapshot[]> {
  const session = await stripe.checkout.sessions.retrieve(id);
  if (session.status !== 'complete' || session.mode !== 'payment') return [];
  const lines = await all(stripe.checkout.sessions.listLineItems(id, PAGE));
  const intentId = idOf(session.payment_intent);
  const intent = intentId
    ? await stripe.paymentIntents.retrieve(intentId, { expand: ['latest_charge'] })
    : null;
  const charge = typeof intent?.latest_charge === 'object' ? intent.latest_charge : null;

  const status = paymentStatus(session, intent);
  const amount = session.amount_total ?? 0;
  const bill: Bill = {
    id: intentId ?? id,
    status,
    amount,
    collected: intent?.amount_received ?? 0,
    currency: intent?.currency ?? session.currency ?? '',
    createdAt: time(session.created),
    dueAt: null,
    // A session can be opened a day before it is paid.
    paidAt: status === 'paid' ? time(charge?.created ?? intent?.created ?? session.created) : null,
    coversUntil: null,
    periodic: false,
    ...(await reversalsOf(stripe, intentId && status === 'paid' ? [{ payment_intent: intentId }] : [])),
  };
  const invoiceId = idOf(session.invoice);
  const references = [intentId, charge?.id, text(charge?.receipt_number), invoiceId, idOf(session.customer)];
  return [
    {
      ref: { type: 'session', id },
      placedAt: time(session.created),
      invoiceId,
      checkoutId: id,
      clientReference: clientReference(session),
      buyer: person(session.customer_details),
      customer: null,
      lines: lines.flatMap(toLine),
      payment: { kind: 'one_time', bill },
      references: references.filter((reference) => typeof reference === 'string'),
    },
  ];
}

function paymentStatus(
  session: Stripe.Checkout.Session,
  intent: Stripe.PaymentIntent | null,
): Bill['status'] {
  const settled = translate(
    { paid: true, no_payment_required: true, unpaid: false },
    session.payment_status,
    'payment status',
  );
  if (settled) return 'paid';
  if (!intent) return 'open';
  // A delayed payment that fails leaves the session `unpaid`; only the intent tells.
  return translate<Bill['status']>(
    {
      succeeded: 'paid',
      processing: 'open',
      requires_action: 'open',
      requires_capture: 'open',
      requires_confirmation: 'open',
      requires_payment_method: 'failed',
      canceled: 'failed',
    },
    intent.status,
    'payment intent status',
  );
}

function toLine({ price, description, quantity }: Stripe.LineItem): OrderLine[] {
  return price ? [{ price: price.id, description: text(description), quantity: quantity ?? 1 }] : [];
}
