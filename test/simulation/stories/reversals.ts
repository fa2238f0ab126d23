import { type Payment, sum } from '../model.js';
import type { Sale } from '../providers/billing.js';
import { type Action, when } from './history.js';

/** The ways in which a payment goes back to the buyer, or turns out not to. */
export function reversals(sale: Sale, payment: Payment | undefined): Action[] {
  if (!payment) return [];
  const { ref, refunds, dispute } = payment;
  const left = payment.amount - sum(refunds.map(({ amount, status }) => (status === 'failed' ? 0 : amount)));
  const refundable = left > 0 && dispute !== 'open' && dispute !== 'lost';
  const last = refunds.at(-1);

  const refund = (amount: number, status: 'pending' | 'succeeded') => () => {
    sale.refund(ref, amount, status === 'pending');
    refunds.push({ amount, status });
  };
  const settle = (status: 'succeeded' | 'failed') => () => {
    sale.settleLastRefund(ref, status);
    last!.status = status;
  };
  const open = (status: 'inquiry' | 'open') => () => {
    sale.openDispute(ref, status);
    payment.dispute = status;
  };
  const move = (status: 'open' | 'won' | 'lost') => () => {
    sale.moveDispute(ref, status);
    payment.dispute = status;
  };
  return [
    ...when(refundable, last ? 'refund of the rest' : 'full refund', 2, refund(left, 'succeeded')),
    ...when(refundable && left > 1, 'partial refund', 1, refund(Math.floor(left / 2), 'succeeded')),
    ...when(refundable, 'pending refund', 1, refund(left, 'pending')),
    ...when(last?.status === 'pending', 'refund settles', 5, settle('succeeded')),
    ...when(last && last.status !== 'failed', 'refund fails', 2, settle('failed')),
    ...when(!dispute, 'inquiry', 1, open('inquiry')),
    ...when(!dispute, 'chargeback', 2, open('open')),
    ...when(dispute === 'inquiry', 'inquiry becomes a chargeback', 4, move('open')),
    ...when(dispute === 'open', 'chargeback lost', 6, move('lost')),
    ...when(dispute === 'open', 'chargeback won', 4, move('won')),
    ...when(dispute === 'lost', 'lost chargeback won', 3, move('won')),
  ];
}
