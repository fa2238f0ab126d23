import { useShop } from '../harness/shop.js';
import { newBuyer } from '../harness/storefront.js';

const shop = useShop();

test('quantity multiplies seats on one key', async () => {
  const { verdict, email } = await shop.buy(await shop.offer({ seats: 3 }), { quantity: 4 });

  expect((await verdict()).license).toMatchObject({ quantity: 4, seats: 12 });
  expect(shop.keysOf(email)).toHaveLength(1);
  expect(shop.inbox.to(email)[0]!.text).toContain('Pro × 4, 12 seats');
});

test.each([
  [5, 9],
  [null, null],
])('two lines for one product add up: 2 × 2 seats and %s make %s', async (seats, total) => {
  const small = await shop.offer({ seats: 2 });
  const large = await shop.offer({ productId: small.productId, name: 'Team', seats });
  const { email } = await shop.buy(small, { lines: [{ price: small.price, quantity: 2 }, large.price] });

  expect(await shop.licensesOf(email)).toMatchObject([{ quantity: 3, seats: total }]);
});

test.each(['bundle', 'cart'])('a %s of two products gives each its own key, in one email', async (kind) => {
  const first = await shop.offer();
  const second = await shop.offer({ product: 'Inkwell', price: kind === 'bundle' ? first.price : undefined });
  const { email } = await shop.buy(first, { lines: [...new Set([first.price, second.price])] });

  expect(shop.inbox.to(email)).toMatchObject([{ subject: 'Your Sketchpad and Inkwell license keys' }]);
  const codes = [];
  for (const key of shop.keysOf(email))
    for (const { productId } of [first, second]) codes.push((await shop.validate(key, productId)).code);
  expect(codes).toEqual(['valid', 'not_found', 'not_found', 'valid']);
});

test('a cart of many products lists them all in the email, and a few in its subject', async () => {
  const offers = [];
  for (const product of ['A', 'B', 'C', 'D', 'E']) offers.push(await shop.offer({ product }));
  const { email } = await shop.buy(offers[0]!, { lines: offers.map(({ price }) => price) });

  expect(shop.inbox.to(email)).toMatchObject([{ subject: 'Your A, B and 3 more license keys' }]);
  expect(new Set(shop.keysOf(email)).size).toBe(5);
});

test.each([
  ['checkout', 100, undefined],
  ['createInvoice', 130, undefined],
  ['subscribe', 20, 'month'],
] as const)('every line counts when %s has %i of them', async (way, count, interval) => {
  const prices = Array.from({ length: count }, () => shop.stripe.createPrice({ interval }));
  await shop.offer({ prices, seats: 1 });
  const email = newBuyer();
  await shop.deliver(shop.stripe[way]({ lines: prices, email }));

  expect(await shop.licensesOf(email)).toMatchObject([{ quantity: count, seats: count }]);
});

test('a subscription and a one-time price of the same product each get a license', async () => {
  const monthly = await shop.offer({ interval: 'month' });
  const once = await shop.offer({ productId: monthly.productId, name: 'Lifetime' });
  const { email } = await shop.buy(monthly, { lines: [monthly.price, once.price] });

  expect(await shop.licensesOf(email)).toMatchObject([
    { plan: 'Lifetime', status: 'active' },
    { plan: 'Pro', status: 'active' },
  ]);
  expect(shop.inbox.to(email)).toHaveLength(1);
});

test('restoring a plan does not fetch the orders that already have its license', async () => {
  const offer = await shop.offer();
  await shop.buy(offer);
  shop.stripe.clearRequests();
  await shop.api.delete(`/v1/plans/${offer.planId}`);
  await shop.api.patch(`/v1/plans/${offer.planId}`, { archived: false });
  await shop.settle();

  expect(shop.stripe.requests).toEqual([]);
});

test('a one-time item beside a subscription is an order of its own, in the same email', async () => {
  const monthly = await shop.offer({ interval: 'month' });
  const once = await shop.offer({ product: 'Inkwell' });
  const { email, sessionId, subscriptionId, invoiceId } = await shop.buy(monthly, {
    lines: [monthly.price, once.price],
  });

  const both = [
    { productId: once.productId, providerOrderId: invoiceId, status: 'active' },
    { productId: monthly.productId, providerOrderId: subscriptionId, status: 'active' },
  ];
  expect(await shop.licensesOf(email)).toMatchObject(both);
  expect(await shop.api.list('/v1/orders', { email })).toMatchObject([
    { kind: 'one_time' },
    { kind: 'subscription' },
  ]);
  expect(shop.inbox.to(email)).toHaveLength(1);
  expect(shop.keysOf(email)).toHaveLength(2);
  expect(await shop.api.list('/v1/licenses', { orderId: sessionId! })).toMatchObject(both);
});
