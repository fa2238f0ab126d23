import type Stripe from 'stripe';
import type { Bill, OrderLine, OrderSnapshot } from '../order-snapshot.js';
import { all, clientReference, idOf, PAGE, person, text, time, translate } from './fields.js';
import { paymentId, paymentsOf, reversalsOf } from './reversals.js';

const FORGIVEN = ['user_forgiven', 'subscription_paused'];

export interface ReadInvoice {
  invoice: Stripe.Invoice;
  bill: Bill;
  /** The lines that are neither a subscription's own nor an adjustment to it. */
  oneTimeLines: OrderLine[];
  references: string[];
}

/** An invoice with all its lines. Its refunds and disputes cost three more reads, so they are optional. */
export async function readInvoice(
  stripe: Stripe,
  invoice: Stripe.Invoice,
  inspect: boolean,
): Promise<ReadInvoice> {
  const lines = invoice.lines.has_more
    ? await all(stripe.invoices.listLineItems(invoice.id, PAGE))
    : invoice.lines.data;
  const payments = inspect ? await paymentsOf(stripe, invoice) : [];
  // A negative line is a credit for unused time, whose period was not bought.
  const periodEnds = lines
    .filter((line) => line.parent?.subscription_item_details && line.amount >= 0)
    .map((line) => time(line.period.end));
  const bill: Bill = {
    id: invoice.id,
    status: billStatus(invoice),
    amount: invoice.total,
    collected: invoice.amount_paid,
    currency: invoice.currency,
    createdAt: time(invoice.created),
    dueAt: time(invoice.due_date),
    paidAt: time(invoice.status_transitions.paid_at),
    coversUntil: periodEnds.length > 0 ? Math.max(...periodEnds) : null,
    periodic: invoice.billing_reason === 'subscription_cycle',
    ...(await reversalsOf(stripe, payments)),
  };
  const references = [
    invoice.id,
    text(invoice.number),
    text(invoice.receipt_number),
    idOf(invoice.customer),
    ...payments.map(paymentId),
  ];
  return {
    invoice,
    bill,
    oneTimeLines: lines.flatMap(oneTimeLine),
    references: references.filter((id) => id !== null),
  };
}

export function billStatus(invoice: Stripe.Invoice): Bill['status'] {
  const presented = invoice.attempted || invoice.collection_method === 'send_invoice';
  const forgiven = FORGIVEN.includes(invoice.status_details?.uncollectible?.reason ?? '');
  const dropped = invoice.attempted && !forgiven ? 'failed' : 'waived';
  return translate<Bill['status']>(
    {
      draft: 'upcoming',
      open: presented ? 'open' : 'upcoming',
      paid: 'paid',
      void: dropped,
      uncollectible: dropped,
    },
    invoice.status,
    'invoice status',
  );
}

/** The one-time order that an invoice holds, on its own or beside a subscription. */
export function invoiceOrder({ invoice, bill, oneTimeLines, references }: ReadInvoice): OrderSnapshot {
  return {
    ref: { type: 'invoice', id: invoice.id },
    placedAt: bill.createdAt,
    invoiceId: invoice.id,
    checkoutId: null,
    clientReference: clientReference(invoice),
    buyer: person({ email: invoice.customer_email, name: invoice.customer_name }),
    customer: null,
    lines: oneTimeLines,
    payment: { kind: 'one_time', bill },
    references,
  };
}

function oneTimeLine(line: Stripe.InvoiceLineItem): OrderLine[] {
  const item = line.parent?.invoice_item_details;
  const price = idOf(line.pricing?.price_details?.price);
  if (!item || item.proration || line.amount < 0 || !price) return [];
  return [{ price, description: text(line.description), quantity: line.quantity ?? 1 }];
}
