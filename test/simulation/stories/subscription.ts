import type { FrozenClock } from '../frozen-clock.js';
import { DAY, type Order } from '../model.js';
import { DAYS_UNTIL_DUE, type Line, PERIOD_DAYS, TRIAL_DAYS } from '../offers.js';
import type { Cart, Sale } from '../providers/billing.js';
import type { Biller } from '../providers/payment-provider.js';
import type { Random } from '../random.js';
import { type Action, type History, type Story, when } from './history.js';
import { priceOf } from './one-time.js';
import { reversals } from './reversals.js';

const PERIOD = PERIOD_DAYS * DAY;

/** Returns what was bought, for the totals. */
export function subscribe(history: History, provider: Biller, random: Random, clock: FrozenClock) {
  const line: Line = {
    offer: random.pick(['basic', 'pro', 'pro', 'studio']),
    quantity: random.pick([1, 1, 2]),
  };
  const payment = random.pick([
    'card',
    'card',
    'card',
    'card',
    'trial',
    'trial',
    'debit',
    'declined',
    'invoice',
  ]);
  const beside: Line[] = random.chance(0.2) ? [{ offer: 'fonts', quantity: 1 }] : [];
  const cart = { email: history.newAddress(), lines: [line, ...beside], payment };
  history.story = new Subscription(history, provider.sell(cart), cart, random, clock);
  return [
    `subscription, ${payment}`,
    ...beside.map(() => 'one-time item beside a subscription'),
    ...(line.offer === 'studio' ? ['bundle'] : []),
  ];
}

class Subscription implements Story {
  private readonly order: Order;
  private readonly beside?: Order;
  private readonly invoiced: boolean;
  private periodEnd: number;
  private trialing: boolean;
  private firstDebitFailed = false;
  private overdueAtProvider = false;
  private collectionPaused = false;
  /** The design dates grace from paid-through, and does not say what a period that nobody was billed for does to it. */
  private skippedAPeriod = false;

  constructor(
    private readonly history: History,
    private readonly sale: Sale,
    private readonly cart: Cart,
    private readonly random: Random,
    private readonly clock: FrozenClock,
  ) {
    const { email, lines, payment } = cart;
    this.order = { id: sale.orderId, recurring: true, lines: lines.slice(0, 1), email, payments: [] };
    if (lines.length > 1)
      this.beside = { id: sale.besideOrderId!, recurring: false, lines: lines.slice(1), email, payments: [] };
    history.orders.push(this.order, ...(this.beside ? [this.beside] : []));
    this.invoiced = payment === 'invoice';
    this.trialing = payment === 'trial';
    this.periodEnd = clock.time + (this.trialing ? TRIAL_DAYS * DAY : PERIOD);

    if (payment === 'card') this.firstPaymentArrives(lines);
    else if (!this.trialing) {
      for (const order of history.orders)
        order.firstOwedAt = clock.time + (this.invoiced ? DAYS_UNTIL_DUE * DAY : 0);
    } else if (this.beside) this.firstPaymentArrives(this.beside.lines);
  }

  due(): Action[] {
    const { order, sale } = this;
    if (order.over || !this.paidUp || this.clock.time < this.periodEnd) return [];
    if (order.cancelAt !== undefined && order.cancelAt <= this.periodEnd) {
      return when(true, 'ends as scheduled', 1, () => {
        sale.renew();
        order.over = true;
      });
    }
    const renew = (outcome: 'failed' | undefined, then: (paidThrough: number) => void) => () => {
      sale.renew(outcome);
      then(this.periodEnd);
      this.periodEnd += PERIOD;
      this.trialing = false;
    };
    if (this.collectionPaused)
      return when(
        true,
        'period not collected',
        1,
        renew(undefined, () => (this.skippedAPeriod = true)),
      );
    if (this.invoiced) {
      const dueAt = this.clock.time + DAYS_UNTIL_DUE * DAY;
      return when(
        true,
        'renewal invoiced',
        1,
        renew(undefined, () => (order.overdueFrom = dueAt)),
      );
    }
    const fail = (paidThrough: number) => {
      order.overdueFrom = paidThrough;
      this.overdueAtProvider = true;
    };
    const what = this.trialing ? 'first payment after a trial' : 'renewal';
    return [
      ...when(
        true,
        `${what} paid`,
        1,
        renew(undefined, () => this.paymentArrives()),
      ),
      ...when(!this.skippedAPeriod, `${what} fails`, 1, renew('failed', fail)),
    ];
  }

  possible(): Action[] {
    const { payments, over } = this.order;
    const payment = payments.length > 0 ? this.random.pick(payments) : undefined;
    const reversing = reversals(this.sale, payment);
    if (over) return reversing;
    return [...reversing, ...this.firstPayment(), ...this.arrears(), ...this.changes(), ...this.endings()];
  }

  private get paidUp() {
    const { firstOwedAt, overdueFrom, halted } = this.order;
    return firstOwedAt === undefined && overdueFrom === undefined && !halted;
  }

  private firstPayment(): Action[] {
    if (this.order.firstOwedAt === undefined || this.firstDebitFailed) return [];
    const { sale, cart, beside } = this;
    const debit = cart.payment === 'debit';
    return [
      ...when(true, debit ? 'first debit clears' : 'first invoice paid', 20, () => {
        if (debit) sale.settleDebit(true);
        else sale.payInvoice();
        this.firstPaymentArrives(cart.lines);
      }),
      ...when(debit, 'first debit fails', 8, () => {
        sale.settleDebit(false);
        this.firstDebitFailed = true;
        if (beside) beside.over = true;
      }),
      ...when(cart.payment === 'declined', 'incomplete subscription expires', 8, () => {
        sale.voidInvoice();
        for (const order of this.history.orders) order.over = true;
      }),
    ];
  }

  private arrears(): Action[] {
    const { order, sale } = this;
    if (order.overdueFrom === undefined) return [];
    return [
      ...when(true, 'late payment arrives', 8, () => {
        sale.payInvoice();
        order.overdueFrom = order.halted = undefined;
        this.overdueAtProvider = false;
        this.paymentArrives();
      }),
      ...when(
        !this.overdueAtProvider && order.overdueFrom <= this.clock.time,
        'invoice marked overdue',
        8,
        () => {
          sale.markOverdue();
          this.overdueAtProvider = true;
        },
      ),
      ...when(this.overdueAtProvider && !order.halted, 'subscription unpaid', 3, () => {
        sale.giveUpCollecting();
        order.halted = 'unpaid';
      }),
    ];
  }

  private changes(): Action[] {
    const { order, sale, history } = this;
    const [main, addon] = order.lines as [Line, Line?];
    const settled = this.paidUp && order.cancelAt === undefined;
    const billing = settled && !this.trialing && !this.invoiced && !this.collectionPaused;
    const setLines = (...lines: (Line | undefined)[]) => {
      order.lines = lines.filter((line) => line !== undefined);
      history.linesChanged = true;
    };
    const change =
      (to: Line, invoiceNow = false) =>
      () => {
        sale.changeLine(main.offer, to, invoiceNow);
        setLines(to, addon);
        if (invoiceNow) this.paymentArrives();
      };
    const others = (['basic', 'pro', 'studio'] as const).filter((offer) => offer !== main.offer);
    return [
      ...when(settled, 'upgrade or downgrade', 3, change({ ...main, offer: this.random.pick(others) })),
      ...when(settled, 'quantity changed', 2, change({ ...main, quantity: (main.quantity % 3) + 1 })),
      ...when(
        billing,
        'quantity raised and invoiced',
        1,
        change({ ...main, quantity: main.quantity + 1 }, true),
      ),
      ...when(settled && !addon, 'product added', 1, () => {
        const line: Line = { offer: 'addon', quantity: 2 };
        sale.addLine(line);
        setLines(main, line);
      }),
      ...when(settled && addon, 'product removed', 3, () => {
        sale.removeLine('addon');
        setLines(main);
      }),
      ...when(billing, 'paused', 1.5, () => {
        sale.pause();
        order.halted = 'paused';
      }),
      ...when(order.halted === 'paused', 'resumed', 10, () => {
        sale.resume();
        order.halted = undefined;
        this.periodEnd = this.clock.time + PERIOD;
        this.paymentArrives();
      }),
      ...when(billing || this.collectionPaused, 'collection paused or resumed', 1, () => {
        sale.pauseCollection((this.collectionPaused = !this.collectionPaused));
      }),
      ...when(true, "customer's email changed", 1, () => {
        const email = history.newAddress();
        sale.changeEmail(email);
        for (const each of history.orders) each.email = email;
      }),
    ];
  }

  private endings(): Action[] {
    const { order, sale } = this;
    const schedulable = this.paidUp && order.cancelAt === undefined;
    return [
      ...when(true, 'canceled now', 1, () => {
        sale.cancel();
        order.over = true;
      }),
      ...when(schedulable, "cancellation at the period's end", 1, () => {
        sale.cancelAt('period end');
        order.cancelAt = this.periodEnd;
      }),
      ...when(schedulable, 'cancellation on a date', 1, () => {
        sale.cancelAt((order.cancelAt = this.clock.time + 3 * DAY));
      }),
      ...when((order.cancelAt ?? 0) > this.clock.time, 'cancellation undone', 4, () => {
        sale.cancelAt(null);
        order.cancelAt = undefined;
      }),
      // Deletion erases a changed address for good, and then no one right owner exists to compare with.
      ...when(!this.history.readdressed, 'customer deleted', 0.5, () => {
        sale.deleteCustomer();
        order.over = true;
      }),
    ];
  }

  private firstPaymentArrives(lines: Line[]) {
    const payment = { ref: this.sale.latestPayment(), amount: priceOf(lines), refunds: [] };
    for (const order of this.history.orders) {
      order.firstOwedAt = undefined;
      order.payments.push(payment);
    }
  }

  /** Prorations decide a later invoice's total, which no state depends on. This much is always there to refund. */
  private paymentArrives() {
    this.order.payments.push({ ref: this.sale.latestPayment(), amount: 100, refunds: [] });
    this.skippedAPeriod = false;
  }
}
