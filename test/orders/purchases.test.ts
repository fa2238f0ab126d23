import { useShop } from '../harness/shop.js';
import { newBuyer } from '../harness/storefront.js';

const shop = useShop();

async function expectOneWorkingKey(email: string, productId: string) {
  expect(await shop.api.list('/v1/orders', { email })).toHaveLength(1);
  expect(await shop.licensesOf(email)).toMatchObject([{ status: 'active', productId }]);
  expect(shop.keysOf(email)).toHaveLength(1);
  expect(await shop.validate(shop.keysOf(email)[0], productId)).toMatchObject({ code: 'valid' });
}

const checkout = (options: object) => (cart: object) => shop.stripe.checkout({ ...cart, ...options });
const subscribe = (options: object) => (cart: object) => shop.stripe.subscribe({ ...cart, ...options });
const invoice = (options: object) => (cart: object) => shop.stripe.createInvoice({ ...cart, ...options });

describe('each way to buy gives one order, one license and one email', () => {
  test.each([
    ["a guest's checkout", null, checkout({}), 'paid'],
    ["a customer's checkout", null, checkout({ createCustomer: true }), 'paid'],
    ['a Payment Link', null, checkout({ paymentLink: true }), 'paid'],
    ['a 100% coupon reported as paid', null, checkout({ free: true, freeStatus: 'paid' }), 'free'],
    [
      'a 100% coupon with no payment',
      null,
      checkout({ free: true, freeStatus: 'no_payment_required' }),
      'free',
    ],
    ['a subscription through Checkout', 'month', checkout({}), 'paid'],
    ['a subscription through a Payment Link', 'month', checkout({ paymentLink: true }), 'paid'],
    ['a free subscription reported as paid', 'month', checkout({ free: true, freeStatus: 'paid' }), 'free'],
    [
      'a free subscription with no payment',
      'month',
      checkout({ free: true, freeStatus: 'no_payment_required' }),
      'free',
    ],
    ['a trial through Checkout', 'month', checkout({ trialDays: 7 }), 'trialing'],
    ['a subscription without Checkout', 'year', subscribe({}), 'paid'],
    ['a trial without Checkout', 'year', subscribe({ trialDays: 7 }), 'trialing'],
    ['a paid invoice', null, invoice({ outcome: 'paid' }), 'paid'],
    ['a free invoice', null, invoice({ free: true }), 'free'],
    ['an invoice that is not yet due', null, invoice({}), 'invoiced'],
  ])('%s', async (_, interval, buy, cause) => {
    const { price, productId } = await shop.offer({ interval });
    const email = newBuyer();
    const purchase = buy({ price, email });
    await shop.deliver(purchase);

    await expectOneWorkingKey(email, productId);
    expect(await shop.licensesOf(email)).toMatchObject([{ cause, providerOrderId: purchase.orderId }]);
    expect(await shop.findings()).toEqual([]);
  });
});

test('an invoice gives nothing as a draft, a key once it is sent, and the same key when paid out of band', async () => {
  const { price, productId } = await shop.offer();
  const email = newBuyer();
  const draft = shop.stripe.createInvoice({ price, email, outcome: 'draft' });
  await shop.deliver(draft);
  expect(await shop.api.list('/v1/orders', { orderId: draft.orderId })).toEqual([]);

  await shop.deliver(shop.stripe.finalizeInvoice(draft));
  await shop.deliver(shop.stripe.payOutOfBand(draft));

  await expectOneWorkingKey(email, productId);
  const [{ id }] = await shop.licensesOf(email);
  expect((await shop.api.get(`/v1/licenses/${id}`)).history).toMatchObject([
    { from: null, to: 'active', cause: 'invoiced', trigger: 'sync' },
    { to: null, cause: 'paid' },
  ]);
});

test('a bank debit is mailed its key only when it clears, and the history says why', async () => {
  const offer = await shop.offer();
  const purchase = await shop.buy(offer, { delayed: true });
  expect(await purchase.license()).toMatchObject({ status: 'pending', emails: [] });
  expect((await shop.api.call('POST', `/v1/licenses/${purchase.licenseId}/resend`)).status).toBe(409);

  await shop.deliver(shop.stripe.settle(purchase));

  await expectOneWorkingKey(purchase.email, offer.productId);
  expect((await purchase.license()).history).toMatchObject([
    { from: null, to: 'pending', cause: 'awaiting_payment' },
    { from: 'pending', to: 'active', cause: 'paid' },
  ]);
});

test('abandoned and setup checkouts give nothing', async () => {
  const { price } = await shop.offer();
  const email = newBuyer();
  await shop.deliver([
    ...shop.stripe.expireCheckout(shop.stripe.checkout({ price, email, leaveOpen: true })),
    ...shop.stripe.checkout({ mode: 'setup', email }).events,
  ]);

  expect(await shop.api.list('/v1/orders', { email })).toEqual([]);
  expect(shop.inbox.to(email)).toEqual([]);
  expect(await shop.findings()).toEqual([]);
});

describe.each([
  ['a checkout', null, checkout({}), 2],
  ['a checkout that makes an invoice', null, checkout({ invoiceCreation: 'event-first' }), 4],
  ['a free checkout that makes an invoice', null, checkout({ invoiceCreation: true, free: true }), 3],
  ['a subscription', 'month', checkout({}), 5],
  ['an invoice', null, invoice({ outcome: 'paid' }), 3],
])('the events of %s', (_, interval, buy, fewest) => {
  const TELLING =
    /^(checkout\.session|customer\.subscription|invoice|invoice_payment)\.|^payment_intent\.succeeded/;

  test('each suffice alone, and the rest add nothing', async () => {
    const { price, productId } = await shop.offer({ interval });
    const types = buy({ price })
      .events.map(({ type }) => type)
      .filter((type) => TELLING.test(type));
    expect(types.length).toBeGreaterThanOrEqual(fewest);
    const purchases = types.map((type) => {
      const email = newBuyer();
      const purchase = buy({ price, email });
      return { ...purchase, email, first: purchase.events.find((event) => event.type === type)! };
    });

    await shop.deliver(purchases.map(({ first }) => first));
    for (const { email } of purchases) await expectOneWorkingKey(email, productId);

    await shop.deliver(purchases.flatMap(({ events }) => events.filter(({ type }) => TELLING.test(type))));
    for (const { email, orderId } of purchases) {
      await expectOneWorkingKey(email, productId);
      expect(await shop.licensesOf(email)).toMatchObject([{ providerOrderId: orderId }]);
    }
  });

  test('give one key in reverse', async () => {
    const { price, productId } = await shop.offer({ interval });
    const email = newBuyer();
    await shop.deliver(buy({ price, email }).events.toReversed());
    await expectOneWorkingKey(email, productId);
  });

  test('give one key as thin events, which support finds by email', async () => {
    const { price, productId } = await shop.offer({ interval });
    const email = newBuyer();
    await shop.deliver(buy({ price, email }).events.map((event) => shop.stripe.thinEvent(event)) as any);

    await expectOneWorkingKey(email, productId);
    expect((await shop.api.list('/v1/events', { email })).length).toBeGreaterThanOrEqual(fewest);
  });
});

test('a free invoice that was taken for standalone and its session stay one purchase, found by either id', async () => {
  const { price, productId } = await shop.offer();
  const email = newBuyer();
  const purchase = shop.stripe.checkout({ price, email, free: true, invoiceCreation: true });
  shop.stripe.intercept = ({ path }) =>
    path === '/v1/checkout/sessions'
      ? { status: 200, body: { object: 'list', data: [], has_more: false } }
      : undefined;
  await shop.deliver(purchase.events.filter(({ type }) => type === 'invoice.paid'));
  shop.stripe.intercept = undefined;
  await shop.deliver(purchase);

  await expectOneWorkingKey(email, productId);
  for (const orderId of [purchase.sessionId!, purchase.invoiceId!])
    expect(await shop.api.list('/v1/licenses', { orderId })).toMatchObject([{ email }]);
});
