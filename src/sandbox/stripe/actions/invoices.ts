import { DAY } from '../calendar.js';
import type { Ledger } from '../ledger.js';
import { invoicePaymentShape, invoiceShape } from '../shapes/invoice.js';
import { embeddedList, type Customer, type Invoice, type InvoiceLine, type InvoicePayment } from '../wire.js';
import { updateSubscription } from './cancellations.js';
import { priceCart, type Cart } from './catalog.js';
import { customerFor, type Buyer } from './customers.js';
import { oneTimeLine } from './invoice-lines.js';
import { attemptPayment, cancelPayment, createPaymentIntent, type PaymentOutcome } from './payments.js';

/** How far a new invoice gets. `open` is finalized with no attempt to pay. */
export type InvoiceOutcome = PaymentOutcome | 'draft' | 'open';

export interface InvoiceOptions extends Cart, Buyer {
  daysUntilDue?: number;
  /** Default `open`. */
  outcome?: InvoiceOutcome;
  /** A 100% coupon. */
  free?: boolean;
  metadata?: Record<string, string>;
}

export function createStandaloneInvoice(ledger: Ledger, options: InvoiceOptions): string {
  const { daysUntilDue = 30, outcome = 'open', free, metadata = {} } = options;
  const lines = priceCart(ledger, options).map((line) => oneTimeLine(ledger, line));
  if (lines.length === 0) throw new Error('An invoice needs a price or lines.');
  const { id } = draftInvoice(ledger, customerFor(ledger, options), lines, {
    collection_method: 'send_invoice',
    discounts: free ? [ledger.id('di')] : [],
    due_date: ledger.now() + daysUntilDue * DAY,
    metadata,
  });
  ledger.emit('invoice.created', ledger.invoices.get(id));
  advanceInvoice(ledger, id, outcome);
  return id;
}

/** Stores a draft without announcing it. The only discount that the sandbox knows is 100% off. */
export function draftInvoice(
  ledger: Ledger,
  customer: Customer,
  drafted: InvoiceLine[],
  fields: Partial<Invoice>,
): Invoice {
  const stamp = ledger.stamp('in');
  const { id } = stamp;
  const discount = fields.discounts?.[0];
  const lines = drafted.map((line) => ({
    ...line,
    invoice: id,
    discount_amounts: discount ? [{ amount: line.amount, discount }] : [],
  }));
  const subtotal = lines.reduce((sum, line) => sum + line.amount, 0);
  ledger.invoiceLines.set(id, lines);
  return ledger.invoices.add(
    invoiceShape(stamp, {
      customer: customer.id,
      customer_email: customer.email,
      customer_name: customer.name ?? null,
      lines: embeddedList(lines, `/v1/invoices/${id}/lines`),
      subtotal,
      total: discount ? 0 : subtotal,
      total_discount_amounts: discount ? [{ amount: subtotal, discount }] : [],
      ...fields,
    }),
  );
}

/** Takes a draft or unpaid invoice as far as the outcome says. */
export function advanceInvoice(ledger: Ledger, id: string, outcome: InvoiceOutcome): void {
  if (outcome === 'draft') return;
  if (invoiceIn(ledger, id, ['draft', 'open', 'uncollectible']).status === 'draft') finalize(ledger, id);
  const invoice = ledger.invoices.get(id);
  const intentId = intentIdOf(ledger, id);
  if (!intentId || outcome === 'open') return;
  attemptPayment(ledger, intentId, { email: invoice.customer_email, name: invoice.customer_name }, outcome);
  ledger.invoices.update(id, {
    attempt_count: invoice.attempt_count + 1,
    attempted: true,
    next_payment_attempt: null,
  });
  if (outcome === 'paid') recordPayment(ledger, id);
  if (outcome === 'failed') recordFailure(ledger, id);
}

/** `paidBy` is the intent of a Checkout payment that came before its invoice. */
export function finalize(ledger: Ledger, id: string, paidBy?: string | null): void {
  const draft = ledger.invoices.get(id);
  const customer = ledger.customers.get(draft.customer ?? '');
  // Credit left by a downgrade pays later invoices, but not one that Checkout has already charged in full.
  const credit = paidBy ? 0 : customer.balance;
  const due = Math.max(0, draft.total + credit);
  const left = Math.min(0, draft.total + credit);
  const sequence = customer.next_invoice_sequence ?? 1;
  ledger.customers.update(customer.id, {
    balance: customer.balance - credit + left,
    next_invoice_sequence: sequence + 1,
  });
  const invoice = ledger.invoices.update(id, {
    amount_due: due,
    amount_remaining: due,
    automatically_finalizes_at: null,
    effective_at: ledger.now(),
    ending_balance: left,
    hosted_invoice_url: `https://invoice.example.com/i/${id}`,
    invoice_pdf: `https://invoice.example.com/i/${id}/pdf`,
    number: `${customer.invoice_prefix}-${String(sequence).padStart(4, '0')}`,
    starting_balance: credit,
    status: 'open',
    status_transitions: { ...draft.status_transitions, finalized_at: ledger.now() },
  });
  if (due > 0) {
    const intentId =
      paidBy ??
      createPaymentIntent(ledger, {
        amount: due,
        customer: customer.id,
        description:
          invoice.billing_reason === 'subscription_create' ? 'Subscription creation' : 'Payment for Invoice',
        // Stripe truncates this reference, so it cannot be joined on.
        payment_details: { customer_reference: null, order_reference: id.slice(0, 25) },
      }).id;
    ledger.invoicePayments.add(
      invoicePaymentShape(ledger.stamp('inpay'), invoice, {
        type: 'payment_intent',
        payment_intent: intentId,
      }),
    );
  }
  ledger.emit('invoice.finalized', invoice);
  if (due === 0 || paidBy) recordPayment(ledger, id);
}

export function recordPayment(ledger: Ledger, id: string): void {
  const invoice = markPaid(ledger, id, defaultPayment(ledger, id));
  ledger.emit('invoice.payment_succeeded', invoice);
  restoreSubscription(ledger, invoice);
}

export function recordFailure(ledger: Ledger, id: string): void {
  const { auto_advance: retries, collection_method: method } = ledger.invoices.get(id);
  const automatic = method === 'charge_automatically';
  const invoice = ledger.invoices.update(id, {
    next_payment_attempt: retries && automatic ? ledger.now() + 3 * DAY : null,
  });
  ledger.emit('invoice.payment_failed', invoice);
  const subscriptionId = subscriptionIdOf(invoice);
  if (!subscriptionId || !automatic || !isLatest(ledger, subscriptionId, id)) return;
  if (ledger.subscriptions.get(subscriptionId).status === 'active')
    updateSubscription(ledger, subscriptionId, { status: 'past_due' });
}

/** Sends `invoice.paid` but, as no money moved through Stripe, not `invoice.payment_succeeded`. */
export function payOutOfBand(ledger: Ledger, id: string): void {
  const invoice = invoiceIn(ledger, id, ['open', 'uncollectible']);
  cancelDefaultPayment(ledger, id, 'automatic');
  const payment = ledger.invoicePayments.add(
    invoicePaymentShape(ledger.stamp('inpay'), invoice, {
      type: 'payment_record',
      payment_record: ledger.id('pr'),
    }),
  );
  ledger.invoices.update(id, { amount_paid_off_stripe: invoice.amount_due });
  restoreSubscription(ledger, markPaid(ledger, id, payment));
}

export function voidInvoice(ledger: Ledger, id: string): void {
  const open = invoiceIn(ledger, id, ['open', 'uncollectible']);
  cancelDefaultPayment(ledger, id, 'void_invoice');
  const customer = ledger.customers.get(open.customer ?? '');
  ledger.customers.update(customer.id, { balance: customer.balance + open.starting_balance });
  const invoice = close(ledger, open, 'void', 'voided_at');
  ledger.emit('invoice.voided', invoice);
  const subscriptionId = subscriptionIdOf(invoice);
  if (subscriptionId && ledger.subscriptions.get(subscriptionId).status === 'incomplete') {
    updateSubscription(ledger, subscriptionId, { ended_at: ledger.now(), status: 'incomplete_expired' });
  } else {
    restoreSubscription(ledger, invoice);
  }
}

export function markUncollectible(ledger: Ledger, id: string): void {
  const invoice = close(ledger, invoiceIn(ledger, id, ['open']), 'uncollectible', 'marked_uncollectible_at');
  ledger.emit('invoice.marked_uncollectible', invoice);
  restoreSubscription(ledger, invoice);
}

/** The due date of a sent invoice has passed. */
export function markOverdue(ledger: Ledger, id: string): void {
  const invoice = invoiceIn(ledger, id, ['open']);
  if (invoice.due_date === null) throw new Error(`${id} is charged automatically, so it has no due date.`);
  ledger.emit('invoice.overdue', invoice);
  const subscriptionId = subscriptionIdOf(invoice);
  if (subscriptionId && ledger.subscriptions.get(subscriptionId).status === 'active') {
    updateSubscription(ledger, subscriptionId, { status: 'past_due' });
  }
}

export function subscriptionIdOf(invoice: Invoice): string | undefined {
  return invoice.parent?.subscription_details?.subscription;
}

export function intentIdOf(ledger: Ledger, invoiceId: string): string | undefined {
  return defaultPayment(ledger, invoiceId)?.payment.payment_intent;
}

function defaultPayment(ledger: Ledger, invoiceId: string): InvoicePayment | undefined {
  return ledger.invoicePayments.where('invoice', invoiceId).find((payment) => payment.is_default);
}

function cancelDefaultPayment(ledger: Ledger, invoiceId: string, reason: 'automatic' | 'void_invoice'): void {
  const payment = defaultPayment(ledger, invoiceId);
  if (!payment?.payment.payment_intent) return;
  cancelPayment(ledger, payment.payment.payment_intent, reason);
  ledger.invoicePayments.update(payment.id, {
    status: 'canceled',
    status_transitions: { canceled_at: ledger.now(), paid_at: null },
  });
}

function markPaid(ledger: Ledger, id: string, payment: InvoicePayment | undefined): Invoice {
  const { amount_due: due } = ledger.invoices.get(id);
  const invoice = close(
    ledger,
    ledger.invoices.update(id, { amount_paid: due, amount_remaining: 0, attempted: true }),
    'paid',
    'paid_at',
  );
  ledger.emit('invoice.paid', invoice);
  if (payment) {
    ledger.emit(
      'invoice_payment.paid',
      ledger.invoicePayments.update(payment.id, {
        amount_paid: due,
        status: 'paid',
        status_transitions: { canceled_at: null, paid_at: ledger.now() },
      }),
    );
  }
  return invoice;
}

function close(
  ledger: Ledger,
  invoice: Invoice,
  status: Invoice['status'],
  transition: keyof Invoice['status_transitions'],
): Invoice {
  return ledger.invoices.update(invoice.id, {
    auto_advance: false,
    next_payment_attempt: null,
    status,
    status_transitions: { ...invoice.status_transitions, [transition]: ledger.now() },
  });
}

/** A subscription's status follows its latest invoice, even one that was written off and never paid. */
function restoreSubscription(ledger: Ledger, invoice: Invoice): void {
  const id = subscriptionIdOf(invoice);
  if (!id || !isLatest(ledger, id, invoice.id)) return;
  const { status, trial_end: trialEnd } = ledger.subscriptions.get(id);
  if (status === 'incomplete')
    updateSubscription(ledger, id, { status: trialEnd === null ? 'active' : 'trialing' });
  if (status === 'past_due' || status === 'unpaid') updateSubscription(ledger, id, { status: 'active' });
}

function isLatest(ledger: Ledger, subscriptionId: string, invoiceId: string): boolean {
  return (
    ledger.invoices.where('subscription', subscriptionId).findLast(({ status }) => status !== 'draft')?.id ===
    invoiceId
  );
}

function invoiceIn(ledger: Ledger, id: string, statuses: Invoice['status'][]): Invoice {
  const invoice = ledger.invoices.get(id);
  if (!statuses.includes(invoice.status))
    throw new Error(`${id} is ${invoice.status}; this needs it to be ${statuses.join(' or ')}.`);
  return invoice;
}
