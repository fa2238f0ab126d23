import { REQUIRED_EVENTS } from '../../../src/providers/stripe/event-types.js';
import {
  type Purchase,
  type SandboxEvent,
  StripeSandbox,
} from '../../../src/sandbox/stripe/stripe-sandbox.js';
import { DAYS_UNTIL_DUE, type OfferName, OFFERS, PERIOD_DAYS, TRIAL_DAYS, UNIT_PRICE } from '../offers.js';
import type { Cart, Sale } from './billing.js';
import type { StartProvider, Webhook } from './payment-provider.js';

type Prices = Record<OfferName, string>;

const DISPUTE = {
  inquiry: 'warning_needs_response',
  open: 'needs_response',
  won: 'won',
  lost: 'lost',
} as const;

export const startStripe: StartProvider = async ({ seed, livemode, clock, scheduler }) => {
  const stripe = await StripeSandbox.start({ seed, livemode, now: () => clock.now() });
  const { random } = scheduler;
  stripe.intercept = () => {
    scheduler.journal.note('provider: requests');
    if (scheduler.strikes('provider hangs up', 0.0005)) return 'drop';
    if (!scheduler.strikes('provider fails', 0.015)) return undefined;
    return { status: random.pick([401, 404, 429, 500, 503]) };
  };
  stripe.beforeReply = async () => {
    if (scheduler.strikes('provider is slow', 0.03)) await scheduler.stall();
  };

  const prices = Object.fromEntries(
    Object.entries(OFFERS).map(([name, { recurring }]) => [
      name,
      stripe.createPrice({
        amount: UNIT_PRICE,
        ...(recurring && { interval: 'day', intervalCount: PERIOD_DAYS }),
      }),
    ]),
  ) as Prices;
  stripe.events.length = 0;

  // Most endpoints get only the events that the manual asks for, which is also the harder case.
  const sendsEverything = random.chance(0.1);
  return {
    kind: 'biller',
    env: {
      STRIPE_API_BASE: stripe.url,
      STRIPE_SECRET_KEY: stripe.secretKey,
      STRIPE_WEBHOOK_SECRET: stripe.webhookSecret,
    },
    prices: Object.fromEntries(Object.entries(prices).map(([offer, price]) => [offer, [price]])),
    sell: (cart) => saleOf(stripe, prices, buy(stripe, prices, cart, random.chance(0.5))),
    takeWebhooks: () =>
      stripe.events
        .splice(0)
        .filter(({ type }) => sendsEverything || REQUIRED_EVENTS.includes(type))
        .map((event) => webhookOf(stripe, event)),
    close: () => stripe.close(),
  };
};

function webhookOf(stripe: StripeSandbox, event: SandboxEvent): Webhook {
  return {
    request() {
      const body = JSON.stringify(event);
      return { path: '/webhooks/stripe', headers: { 'stripe-signature': stripe.sign(body) }, body };
    },
    underNewId: () => webhookOf(stripe, stripe.copyEvent(event)),
  };
}

function buy(stripe: StripeSandbox, prices: Prices, cart: Cart, invoiceFirst: boolean): Purchase {
  const { email, payment, receipt } = cart;
  const lines = cart.lines.map(({ offer, quantity }) => ({ price: prices[offer], quantity }));
  if (payment === 'declined') return stripe.subscribe({ email, lines, outcome: 'failed' });
  if (payment === 'invoice') {
    const invoiced = { email, lines, daysUntilDue: DAYS_UNTIL_DUE };
    const recurring = cart.lines.some(({ offer }) => OFFERS[offer].recurring);
    return recurring ? stripe.subscribe(invoiced) : stripe.createInvoice(invoiced);
  }
  const purchase = stripe.checkout({
    email,
    lines,
    delayed: payment === 'debit',
    free: payment === 'free',
    trialDays: payment === 'trial' ? TRIAL_DAYS : undefined,
    leaveOpen: payment === 'abandoned',
    invoiceCreation: receipt && (invoiceFirst ? 'event-first' : true),
  });
  if (payment === 'abandoned') stripe.expireCheckout(purchase);
  return purchase;
}

function saleOf(stripe: StripeSandbox, prices: Prices, purchase: Purchase): Sale {
  return {
    orderId: purchase.orderId,
    besideOrderId: purchase.invoiceId,
    latestPayment: () => (purchase.subscriptionId ? stripe.latestInvoiceId(purchase) : purchase.orderId),
    settleDebit: (succeeds) => stripe.settle(purchase, succeeds ? 'succeeded' : 'failed'),
    payInvoice: () => stripe.payInvoice(purchase),
    voidInvoice: () => stripe.voidInvoice(purchase),
    markOverdue: () => stripe.markOverdue(purchase),
    refund: (payment, amount, pending) =>
      stripe.refund(payment, { amount, status: pending ? 'pending' : 'succeeded' }),
    settleLastRefund: (payment, status) => stripe.settleRefund(payment, status),
    openDispute: (payment, status) => stripe.dispute(payment, { status: DISPUTE[status] }),
    moveDispute: (payment, status) => stripe.updateDispute(payment, DISPUTE[status]),
    renew: (outcome) => stripe.renew(purchase, outcome),
    giveUpCollecting: () => stripe.markUnpaid(purchase),
    pause: () => stripe.pauseSubscription(purchase),
    resume: () => stripe.resumeSubscription(purchase),
    pauseCollection: (paused) =>
      paused ? stripe.pauseCollection(purchase) : stripe.resumeCollection(purchase),
    cancel: () => stripe.cancel(purchase),
    cancelAt: (time) =>
      time === null
        ? stripe.undoCancellation(purchase)
        : stripe.scheduleCancellation(purchase, time === 'period end' ? undefined : new Date(time)),
    changeLine: (from, { offer, quantity }, invoiceNow) =>
      stripe.changeItem(purchase, {
        from: prices[from],
        price: prices[offer],
        quantity,
        proration: invoiceNow ? 'always_invoice' : 'none',
      }),
    addLine: ({ offer, quantity }) => stripe.addItem(purchase, prices[offer], { quantity }),
    removeLine: (offer) => stripe.removeItem(purchase, prices[offer], { proration: 'none' }),
    changeEmail: (email) => stripe.updateCustomer(purchase, { email }),
    deleteCustomer: () => stripe.deleteCustomer(purchase),
  };
}
