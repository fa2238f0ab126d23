import type Stripe from 'stripe';
import type { Bill, Dispute, Refund } from '../order-snapshot.js';
import { all, idOf, PAGE, translate } from './fields.js';

/** A payment in the form that Stripe's lists filter by. */
export type Payment = { payment_intent: string } | { charge: string };

const REFUND_STATUS: Record<string, Refund['status']> = {
  pending: 'pending',
  requires_action: 'pending',
  succeeded: 'succeeded',
  failed: 'failed',
  canceled: 'failed',
};

const DISPUTE_STATUS: Record<string, Dispute['status']> = {
  warning_needs_response: 'inquiry',
  warning_under_review: 'inquiry',
  warning_closed: 'won',
  needs_response: 'open',
  under_review: 'open',
  appeal_needs_response: 'open',
  appeal_under_review: 'open',
  won: 'won',
  lost: 'lost',
  prevented: 'won',
};

/** The payments through Stripe that settled an invoice. One paid out of band has none. */
export async function paymentsOf(stripe: Stripe, invoice: Stripe.Invoice): Promise<Payment[]> {
  if (invoice.amount_paid === 0) return [];
  const paid = await all(stripe.invoicePayments.list({ invoice: invoice.id, status: 'paid', ...PAGE }));
  return paid.flatMap(({ payment }): Payment[] => {
    if (payment.payment_intent) return [{ payment_intent: idOf(payment.payment_intent) }];
    return payment.charge ? [{ charge: idOf(payment.charge) }] : [];
  });
}

export function paymentId(payment: Payment): string {
  return 'charge' in payment ? payment.charge : payment.payment_intent;
}

export async function reversalsOf(
  stripe: Stripe,
  payments: Payment[],
): Promise<Pick<Bill, 'refunds' | 'disputes'>> {
  const refunds: Refund[] = [];
  const disputes: Dispute[] = [];
  for (const payment of payments) {
    refunds.push(...(await all(stripe.refunds.list({ ...payment, ...PAGE }))).map(toRefund));
    disputes.push(...(await all(stripe.disputes.list({ ...payment, ...PAGE }))).map(toDispute));
  }
  return { refunds, disputes };
}

export function toRefund({ id, amount, status }: Stripe.Refund): Refund {
  return { id, amount, status: translate(REFUND_STATUS, status, 'refund status') };
}

export function toDispute({ id, amount, status, payment_method_details: details }: Stripe.Dispute): Dispute {
  const moneyReturned = status === 'prevented' && details?.card?.case_type === 'resolution';
  return {
    id,
    amount,
    status: moneyReturned ? 'refunded' : translate(DISPUTE_STATUS, status, 'dispute status'),
  };
}
