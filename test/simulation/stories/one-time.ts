import { DAY, type Order, sum } from '../model.js';
import { DAYS_UNTIL_DUE, type Line, UNIT_PRICE } from '../offers.js';
import type { Biller } from '../providers/payment-provider.js';
import type { Random } from '../random.js';
import { type History, type Story, when } from './history.js';
import { reversals } from './reversals.js';

export function priceOf(lines: Line[]): number {
  return sum(lines.map(({ quantity }) => quantity * UNIT_PRICE));
}

export function pickLines(random: Random): Line[] {
  const offers = random.pick([['single'], ['single'], ['suite'], ['single', 'suite'], ['single', 'fonts']]);
  return offers.map((offer) => ({ offer, quantity: random.pick([1, 1, 3]) }));
}

/** Returns what was bought, for the totals. */
export function buyOnce(history: History, provider: Biller, random: Random, now: number): string[] {
  const lines = pickLines(random);
  const payment = random.pick([
    'card',
    'card',
    'card',
    'card',
    'debit',
    'debit',
    'invoice',
    'invoice',
    'free',
    'abandoned',
  ]);
  const receipt = payment !== 'invoice' && random.chance(0.3);
  const email = history.newAddress();
  const sale = provider.sell({ email, lines, payment, receipt });
  const order: Order = { id: sale.orderId, recurring: false, lines, email, payments: [] };
  if (payment !== 'abandoned') history.orders.push(order);

  const arrive = () => {
    order.firstOwedAt = undefined;
    order.payments.push({ ref: sale.latestPayment(), amount: priceOf(lines), refunds: [] });
  };
  if (payment === 'card') arrive();
  if (payment === 'debit') order.firstOwedAt = now;
  if (payment === 'invoice') order.firstOwedAt = now + DAYS_UNTIL_DUE * DAY;

  const owes = (by: string) => payment === by && order.firstOwedAt !== undefined && !order.over;
  history.story = {
    due: () => [],
    possible: () => [
      ...when(owes('debit'), 'debit clears', 10, () => {
        sale.settleDebit(true);
        arrive();
      }),
      ...when(owes('debit'), 'debit fails', 5, () => {
        sale.settleDebit(false);
        order.over = true;
      }),
      ...when(owes('invoice'), 'invoice paid', 8, () => {
        sale.payInvoice();
        arrive();
      }),
      ...when(owes('invoice'), 'invoice voided', 3, () => {
        sale.voidInvoice();
        order.over = true;
      }),
      ...reversals(sale, order.payments[0]),
    ],
  } satisfies Story;
  return [
    `one-time, ${payment}`,
    ...(receipt ? ['checkout with invoice creation'] : []),
    ...(lines.some(({ offer }) => offer === 'suite') ? ['bundle'] : []),
  ];
}
