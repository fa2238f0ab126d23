import pg from 'pg';
import { Api } from '../harness/api.js';
import { createBackend, onRealServers } from '../harness/backend.js';
import { type OwnRedis, type OwnServer, startOwnPostgres, startOwnRedis } from '../harness/own-servers.js';
import { useShop } from '../harness/shop.js';
import { newBuyer } from '../harness/storefront.js';
import { until } from '../harness/until.js';

const shop = useShop();

async function checkout() {
  const { price, productId } = await shop.offer();
  const email = newBuyer();
  return { email, productId, events: shop.stripe.checkout({ price, email }).events };
}

async function expectLicenseToFollow({ email, productId }: { email: string; productId: string }) {
  const key = await until(() => shop.keysOf(email)[0], { timeout: 45_000 });
  expect(await shop.validate(key, productId)).toMatchObject({ valid: true });
  expect(await shop.licensesOf(email)).toHaveLength(1);
  expect(shop.inbox.to(email)).toHaveLength(1);
}

test('with Stripe down the webhook gets 200, and the license follows', async () => {
  const purchase = await checkout();
  await shop.stripe.stop();
  await shop.send(purchase);
  await until(() => shop.logs.some((line) => line.includes('will be retried')));
  expect(await shop.licensesOf(purchase.email)).toEqual([]);

  await shop.stripe.resume();
  await expectLicenseToFollow(purchase);
});

(onRealServers ? describe : describe.skip)('on servers of its own', () => {
  let postgres: OwnServer;
  let redis: OwnRedis;

  beforeAll(async () => {
    [postgres, redis] = await Promise.all([startOwnPostgres(), startOwnRedis()]);
    await shop.restart({ DATABASE_URL: postgres.url, REDIS_URL: redis.url });
  });

  afterAll(async () => {
    await shop.server.stop();
    await Promise.all([postgres.dispose(), redis.dispose()]);
  });

  test.each([
    ['down', 'stop', 'start'],
    ['frozen', 'freeze', 'thaw'],
  ] as const)('with Redis %s the webhook gets 200, and the license follows', async (_, fail, mend) => {
    const purchase = await checkout();
    await redis[fail]();
    try {
      await shop.send(purchase);
      expect(await shop.app.get('/health/ready')).toMatchObject({ status: 'degraded', queue: 'down' });
    } finally {
      await redis[mend]();
    }
    await expectLicenseToFollow(purchase);
  });

  test('with Redis down, machines activate and validate, and guessing is still limited', async () => {
    const offer = await shop.offer({ seats: 2 });
    const { key } = await shop.buy(offer);
    await redis.stop();
    try {
      const statuses = [];
      for (let n = 0; n < 31; n++) {
        const guess = { key: `guess ${n}`, productId: offer.productId };
        statuses.push((await shop.app.call('POST', '/v1/licenses/validate', guess)).status);
      }
      expect(statuses.slice(-2)).toEqual([200, 429]);
      expect((await shop.use(key, offer.productId)).code).toBe('valid');
    } finally {
      await redis.start();
    }
  });

  test('Redis flushed in the middle of a purchase loses nothing', async () => {
    const purchase = await checkout();
    shop.stripe.intercept = () => redis.flush();
    await shop.send(purchase);
    await expectLicenseToFollow(purchase);
    shop.stripe.intercept = undefined;
  });

  test('with the database down everything answers 503, and recovers when it returns', async () => {
    const offer = await shop.offer();
    const { key } = await shop.buy(offer);
    const purchase = await checkout();
    await postgres.stop();
    try {
      const answers = await Promise.all([
        shop.stripe.send(`${shop.url}/webhooks/stripe`, purchase.events[0]!),
        shop.app.call('POST', '/v1/licenses/validate', { key, productId: offer.productId }),
        shop.app.call('GET', '/health/ready'),
        shop.api.call('GET', '/v1/licenses'),
        shop.api.call('POST', '/v1/products', { name: 'Notebook' }),
      ]);
      expect(answers.map(({ status }) => status)).toEqual([503, 503, 503, 503, 503]);
      expect(await shop.app.get('/health/live')).toEqual({ status: 'ok' });
    } finally {
      await postgres.start();
    }

    await until(() => shop.app.get('/health/ready'));
    expect(await shop.validate(key, offer.productId)).toMatchObject({ valid: true });
    await shop.send(purchase);
    await expectLicenseToFollow(purchase);
  });

  test('a database that goes silent gives 503, not 500', async () => {
    const purchase = await checkout();
    const blocker = new pg.Client(postgres.url);
    await blocker.connect();
    try {
      await blocker.query('BEGIN; LOCK "PaymentEvent", "LicenseKey"');
      const answers = await Promise.all([
        shop.stripe.send(`${shop.url}/webhooks/stripe`, purchase.events[0]!),
        shop.app.call('POST', '/v1/licenses/validate', { key: 'any', productId: purchase.productId }),
        shop.api.call('GET', '/v1/events'),
      ]);
      expect(answers.map(({ status }) => status)).toEqual([503, 503, 503]);
    } finally {
      await blocker.end();
    }
    await shop.send(purchase);
    await expectLicenseToFollow(purchase);
  });

  test('nodes that start at once on an empty database share one account and one connection', async () => {
    const empty = await createBackend();
    const starts = await Promise.allSettled([1, 2, 3].map(() => shop.startNode(empty.env)));
    const nodes = starts.flatMap((start) => (start.status === 'fulfilled' ? [start.value] : []));
    try {
      expect(starts.filter(({ status }) => status === 'rejected')).toEqual([]);
      const { events } = shop.stripe.checkout({ price: shop.stripe.createPrice() });
      for (const { url } of nodes) await shop.stripe.send(`${url}/webhooks/stripe`, events[0]!);

      for (const { url } of nodes)
        expect(await new Api(() => url).list('/v1/events')).toMatchObject([{ deliveries: 3 }]);
    } finally {
      await Promise.all(nodes.map((node) => node.stop()));
      await empty.dispose();
    }
  });
});
