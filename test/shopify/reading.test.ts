import { DAY, HOUR } from '../../src/platform/clock.js';
import { useShopify } from '../harness/shopify.js';

const store = useShopify();
let variant: string;

beforeAll(async () => {
  ({ variant } = await store.offer());
});
afterEach(() => {
  store.shopify.intercept = undefined;
});

const calls = (operation: string) =>
  store.shopify.requests.filter((each) => each.operation === operation).length;

async function failureOf({ orderId }: { orderId: string }) {
  const { database } = store.shop;
  const { id } = await database.order.findFirstOrThrow({ where: { providerOrderId: orderId } });
  return (await database.work.findFirstOrThrow({ where: { kind: 'sync', subjectId: id } })).lastError;
}

describe('a webhook', () => {
  test.each([
    ['another secret', { secret: 'not the client secret' }, 'does not match'],
    ['a signature that is too short', { headers: { 'x-shopify-hmac-sha256': 'AAAA' } }, 'does not match'],
    ['no signature', { headers: { 'x-shopify-hmac-sha256': '' } }, 'X-Shopify-Hmac-Sha256 header is missing'],
    ['no id', { headers: { 'x-shopify-webhook-id': '' } }, 'X-Shopify-Webhook-Id header is missing'],
  ])('with %s is refused and not stored', async (_, options, reason) => {
    const order = store.shopify.checkout({ variant });
    const response = await store.shopify.send(store.webhookUrl, order.events[0]!, options);
    expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(reason)]);
    expect(await store.shop.database.paymentEvent.count({ where: { subjectId: order.orderId } })).toBe(0);
  });

  test('in XML is refused with the setting to change', async () => {
    const [event] = store.shopify.checkout({ variant }).events;
    const response = await store.shopify.send(store.webhookUrl, { ...event!, body: '<order/>' });
    expect([response.status, await response.text()]).toEqual([
      400,
      expect.stringContaining('format to JSON'),
    ]);
  });

  test('is read by its body and from the connected shop, whatever its headers say', async () => {
    const { shopify, shop } = store;
    const neighbour = shopify.another('neighbour');
    const order = store.checkout({ variant });
    const headers = { 'x-shopify-topic': 'orders/cancelled', 'x-shopify-shop-domain': neighbour.ledger.shop };
    await shopify.send(store.webhookUrl, order.events[0]!, { headers });
    await shop.settle();
    expect(await order.states()).toEqual(['active paid 1']);
    expect(neighbour.requests).toEqual([]);
  });
});

describe('the access token', () => {
  test('is shared, renewed before it expires, and replaced when it is refused', async () => {
    const { shopify, shop } = store;
    shopify.clearRequests();
    await store.buy({ variant });
    expect(calls('token')).toBe(0);

    await shop.pass(DAY + HOUR);
    expect(calls('token')).toBe(1);

    shopify.ledger.tokens.clear();
    const order = await store.buy({ variant });
    expect(await order.states()).toEqual(['active paid 1']);
    expect(calls('token')).toBe(2);
    const secrets = [...shopify.ledger.tokens.keys(), shopify.ledger.clientSecret];
    expect(shop.logs.filter((line) => secrets.some((secret) => line.includes(secret)))).toEqual([]);
  });
});

test.each([200, 429] as const)(
  'an order of 120 lines is read whole, though each page is throttled with a %i',
  async (status) => {
    const { shopify } = store;
    shopify.ledger.throttleAs = status;
    const throttled = new Set<unknown>();
    shopify.intercept = ({ operation, variables }) => {
      if (operation !== 'Order' || throttled.has(variables.after)) return;
      throttled.add(variables.after);
      shopify.exhaustLimit();
    };
    shopify.clearRequests();
    const order = await store.buy({ lines: Array.from({ length: 120 }, () => ({ variant })) });
    expect(await order.states()).toEqual(['active paid 120']);
    expect(calls('Order')).toBe(6);

    await store.deliver(
      shopify
        .refund(order, { lines: Array.from({ length: 60 }, (_, line) => ({ line })), status: 'pending' })
        .slice(0, 1),
    );
    expect([await order.states(), await failureOf(order)]).toEqual([['active paid 120'], null]);
  },
);

test('denied customer data is a failure that names the setting, and never an order with no email', async () => {
  const { shopify, shop } = store;
  shopify.ledger.customerData = 1;
  const order = await store.buy({ variant });
  expect(await order.states()).toEqual([]);
  expect(await failureOf(order)).toContain('Access requests');

  shopify.ledger.customerData = 2;
  await shop.pass(HOUR);
  expect(shop.keysOf(order.email)).toHaveLength(1);
});

test.each([
  ['an outage', { status: 503 }, 'Shopify answered 503'],
  ['a cut connection', 'drop', 'Shopify cannot be reached'],
  ['a redirect', { status: 307, headers: { location: '/elsewhere' } }, 'Shopify answered 307'],
  ['an answer with no order in it', { status: 200, body: { data: {} } }, 'cannot be read at "order"'],
] as const)('%s changes nothing, and says why', async (_, fault, reason) => {
  const order = await store.buy({ variant });
  store.shopify.intercept = () => fault;
  await store.deliver(store.shopify.refund(order).slice(0, 1));
  expect(await order.states()).toEqual(['active paid 1']);
  expect(await failureOf(order)).toContain(reason);
});

describe('an order that is too old to read', () => {
  type Bought = Awaited<ReturnType<typeof store.buy>>;
  const names = ['quiet', 'refunded', 'slow', 'cancelled', 'disputed', 'edited', 'erased'] as const;
  const old = {} as Record<(typeof names)[number], Bought>;
  const findingsOf = async (order: Bought) => {
    const { id } = await store.shop.database.order.findFirstOrThrow({
      where: { providerOrderId: order.orderId },
    });
    return (await store.shop.findings()).filter(({ orderId }) => orderId === id);
  };

  beforeAll(async () => {
    for (const name of names) old[name] = store.checkout({ variant, quantity: 3 });
    await store.deliver(Object.values(old).flatMap(({ events }) => events.slice(-1)));
    await store.shop.pass(61 * DAY);
  });

  test("keeps its license, even when its payment's webhook comes again as a cancellation", async () => {
    const again = store.shopify.copyEvent(old.quiet.events[0]!);
    await store.deliver([{ ...again, topic: 'orders/cancelled' }]);
    expect([await old.quiet.states(), await failureOf(old.quiet)]).toEqual([['active paid 3'], null]);
  });

  test('follows a signed refund once, however often it comes', async () => {
    const { shopify } = store;
    const events = shopify.refund(old.refunded, { lines: [{ line: 0, quantity: 1 }] });
    await store.deliver([...events, shopify.copyEvent(events[0]!)]);
    expect(await old.refunded.states()).toEqual(['active paid 2']);
    await store.deliver(shopify.refund(old.refunded).slice(0, 1));
    expect(await old.refunded.states()).toEqual(['canceled refunded 2']);
  });

  test('follows a pending refund once a webhook says that it went through', async () => {
    await store.deliver(store.shopify.refund(old.slow, { status: 'pending' }));
    expect(await old.slow.states()).toEqual(['active paid 3']);
    expect(await failureOf(old.slow)).toContain('A refund is pending');
    await store.deliver(store.shopify.settleRefund(old.slow));
    expect([await old.slow.states(), await failureOf(old.slow)]).toEqual([['canceled refunded 3'], null]);
  });

  test('follows a cancellation, and a chargeback whose webhooks come in any order', async () => {
    const { shopify } = store;
    const opened = shopify.openDispute(old.disputed);
    await store.deliver([...shopify.cancel(old.cancelled).slice(-1), ...opened]);
    expect(await old.cancelled.states()).toEqual(['canceled product_removed 3']);
    expect(await old.disputed.states()).toEqual(['suspended chargeback_open 3']);
    await store.deliver([...shopify.moveDispute(old.disputed, 'won'), shopify.copyEvent(opened[0]!)]);
    expect(await old.disputed.states()).toEqual(['active paid 3']);
  });

  test('is no longer a failure once staff have revoked its license', async () => {
    const { shop, shopify } = store;
    await store.deliver(shopify.setQuantity(old.quiet, 0, 4));
    expect(await failureOf(old.quiet)).toContain('The order was edited');
    const [{ id }] = await old.quiet.licenses();
    await shop.api.post(`/v1/licenses/${id}/revoke`, { reason: 'Checked in Shopify' });
    await shop.api.post(`/v1/orders/${encodeURIComponent(old.quiet.orderId)}/sync`);
    await shop.settle();
    expect(await failureOf(old.quiet)).toBeNull();
  });

  test('and from before the connection is no failure, while a later one that was never read is', async () => {
    const { shopify, shop } = store;
    const [earlier, missed] = [store.checkout({ variant }), store.checkout({ variant })];
    shopify.order(earlier).createdAt -= 100 * DAY;
    shopify.order(missed).createdAt -= 60.5 * DAY;
    await store.deliver([...shopify.refund(earlier), ...shopify.changeEmail(missed, missed.email)]);
    expect(await failureOf(earlier)).toBeNull();
    expect(await failureOf(missed)).toContain('read_all_orders');
    expect(await shop.licensesOf(earlier.email)).toEqual([]);
  });

  test('is a finding that names read_all_orders when its webhooks are not enough, until that is granted', async () => {
    const { shopify, shop } = store;
    await shop.api.post('/v1/erasures', { email: old.erased.email });
    await store.deliver([
      ...shopify.setQuantity(old.edited, 0, 5),
      ...shopify.pay(old.edited),
      ...shopify.refund(old.erased),
    ]);
    for (let tries = 0; tries < 4; tries++) await shop.pass(HOUR);
    for (const order of [old.edited, old.erased]) {
      expect(await order.states()).toEqual(['active paid 3']);
      expect(await findingsOf(order)).toMatchObject([
        { kind: 'stuck_work', cause: expect.stringContaining('read_all_orders') },
      ]);
    }

    shopify.ledger.scopes.add('read_all_orders');
    await shop.pass(DAY);
    await shop.pass(HOUR);
    expect([await old.edited.states(), await old.erased.states()]).toEqual([
      ['active paid 5'],
      ['canceled refunded 3'],
    ]);
    expect([await findingsOf(old.edited), await findingsOf(old.erased)]).toEqual([[], []]);
    const stored = await shop.database.order.findFirstOrThrow({
      where: { providerOrderId: old.erased.orderId },
    });
    expect(JSON.stringify(stored)).not.toMatch(/@example\.com|Example Buyer/);
  });
});
