import { HOUR, MINUTE } from '../../src/platform/clock.js';
import { useShop } from '../harness/shop.js';
import { keysIn, newBuyer } from '../harness/storefront.js';

const shop = useShop({ TRUST_PROXY: 'loopback' });

const keysFor = (sessionId: string | null, address = '192.0.2.1') =>
  shop.app.call('POST', '/v1/checkout/keys', { sessionId }, { 'x-forwarded-for': address });
const pageFor = (sessionId: string | null) => shop.app.call('GET', `/thanks?session_id=${sessionId}`);

async function checkout(terms: object = {}, options: object = {}) {
  const { price, productId } = await shop.offer(terms);
  const email = newBuyer();
  return { ...shop.stripe.checkout({ price, email, ...options }), email, productId };
}

test.each([
  ['a one-time purchase', {}, {}],
  ['a purchase with an invoice', {}, { invoiceCreation: 'event-first' }],
  ['a free purchase', {}, { free: true }],
  ['a subscription', { interval: 'month' }, {}],
])('%s shows its key before any webhook, and for an hour', async (_, terms, options) => {
  const purchase = await checkout(terms, options);
  const { body, headers } = await keysFor(purchase.sessionId);
  const [{ key }] = body.licenses;
  expect(headers.get('cache-control')).toBe('no-store');
  expect((await shop.validate(key, purchase.productId)).code).toBe('valid');

  await shop.deliver(purchase);
  expect(shop.keysOf(purchase.email)).toEqual([key]);
  expect(keysIn((await pageFor(purchase.sessionId)).body)).toEqual([key]);
  await shop.pass(HOUR + MINUTE);
  expect((await keysFor(purchase.sessionId)).status).toBe(410);
  expect(await pageFor(purchase.sessionId)).toMatchObject({
    status: 410,
    body: expect.not.stringContaining(key),
  });
});

test('an old purchase shows no key, though it is first heard of now', async () => {
  const { sessionId } = await checkout();
  await shop.pass(2 * HOUR);
  expect((await keysFor(sessionId)).status).toBe(410);
});

test('a payment that is on its way shows no key', async () => {
  const { sessionId } = await checkout({}, { delayed: true });
  expect((await keysFor(sessionId)).body.licenses).toMatchObject([{ status: 'pending', key: null }]);
});

test('the page waits out an outage at Stripe, and escapes what it shows', async () => {
  const { sessionId } = await checkout({ product: '<b>Sketchpad' });
  await shop.stripe.stop();
  try {
    expect((await pageFor(sessionId)).body).toContain('http-equiv="refresh"');
  } finally {
    await shop.stripe.resume();
  }
  expect((await pageFor(sessionId)).body).toContain('<h2>&lt;b&gt;Sketchpad</h2>');
});

test('wrong ids from one address stop reaching Stripe, and other buyers still see their keys', async () => {
  for (let n = 0; n < 20; n++) expect((await keysFor(`cs_test_wrong${n}`, '192.0.2.9')).status).toBe(404);
  shop.stripe.clearRequests();
  expect((await keysFor('cs_test_wrong', '192.0.2.9')).status).toBe(429);
  expect(JSON.stringify(shop.stripe.requests)).not.toContain('cs_test_wrong');

  expect((await keysFor((await checkout()).sessionId)).body.licenses).toMatchObject([
    { key: expect.any(String) },
  ]);
});
