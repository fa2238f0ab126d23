import pg from 'pg';
import { freePort } from '../harness/free-port.js';
import { type OwnRedis, type OwnServer, startOwnPostgres, startOwnRedis } from '../harness/own-servers.js';
import { type ServerProcess, startServer } from '../harness/server-process.js';
import { Storefront } from '../harness/storefront.js';
import { until } from '../harness/until.js';
import { placeOrders } from './orders.js';

const ORDERS = 1000;
const SENDERS = 8;
const PATIENCE = { timeout: 600_000 };

let store: Storefront;
let postgres: OwnServer;
let redis: OwnRedis;
const nodes: ServerProcess[] = [];

beforeAll(async () => {
  [store, postgres, redis] = await Promise.all([Storefront.open(), startOwnPostgres(), startOwnRedis()]);
});

afterAll(async () => {
  await Promise.all(nodes.map((node) => node.kill('SIGKILL')));
  await Promise.all([store.close(), postgres.dispose(), redis.dispose()]);
});

async function startNode(index: number) {
  const PORT = nodes[index] ? new URL(nodes[index].url).port : String(await freePort());
  nodes[index] = await startServer({ ...store.env, DATABASE_URL: postgres.url, REDIS_URL: redis.url, PORT });
}

async function query(sql: string) {
  const client = new pg.Client(postgres.url);
  await client.connect();
  try {
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

async function inParallel<T>(items: T[], act: (item: T) => Promise<unknown>) {
  const waiting = [...items];
  const work = async () => {
    for (let item = waiting.shift(); item; item = waiting.shift()) await act(item);
  };
  await Promise.all(Array.from({ length: SENDERS }, work));
}

test('1,000 orders each end with one license and a working key, through kills, a flush and a restart', async () => {
  const began = performance.now();
  await Promise.all([startNode(0), startNode(1)]);
  store.url = nodes[0]!.url;
  const offers = { once: await store.offer(), monthly: await store.offer({ interval: 'month' }) };
  const orders = placeOrders(store.stripe, offers, ORDERS);
  const events = orders.flatMap((order) => order.events);
  const figures = { webhooks: events.length, attempts: 0, kills: 0, killsInMidMail: 0 };

  // As Stripe does: again and again, to whichever node the balancer picks, until one answers 200.
  const send = (event: object) =>
    until(async () => {
      const response = await store.stripe.send(
        `${nodes[figures.attempts++ % 2]!.url}/webhooks/stripe`,
        event,
      );
      await response.text();
      return response.status === 200;
    }, PATIENCE);

  async function crash(...indexes: number[]) {
    for (const index of indexes) expect(nodes[index]!.isRunning()).toBe(true);
    await Promise.all(indexes.map((index) => nodes[index]!.kill('SIGKILL')));
    figures.kills += indexes.length;
    await Promise.all(indexes.map(startNode));
  }

  // The worst moment: the mail server has the message, and its sender dies before hearing so.
  async function crashInMidMail() {
    await new Promise<void>((resolve) => {
      store.inbox.intercept = async () => {
        store.inbox.intercept = undefined;
        await Promise.all(nodes.map((node) => node.kill('SIGKILL')));
        resolve();
      };
    });
    figures.kills += 2;
    figures.killsInMidMail++;
    await Promise.all([startNode(0), startNode(1)]);
  }

  // Each fault strikes while its own share of the orders is in flight, however fast the machine is.
  const faults = [
    () => crash(0),
    () => crash(1),
    () => redis.flush(),
    () => crash(0),
    crashInMidMail,
    () => crash(1),
    () => postgres.restart(),
    () => crash(0),
    () => Promise.all([redis.flush(), crash(1)]),
    () => crash(0, 1),
  ];
  const share = ORDERS / faults.length;
  for (const [round, fault] of faults.entries()) {
    const batch = orders.slice(round * share, (round + 1) * share);
    const underWay = () => batch.some(({ email }) => store.inbox.to(email).length > 0);
    await Promise.all([
      inParallel(
        batch.flatMap((order) => order.events),
        send,
      ),
      until(underWay, PATIENCE).then<unknown>(fault),
    ]);
  }

  // No reconciliation is run: every webhook got a 200, so that alone must be enough.
  await until(() => new Set(store.inbox.messages.flatMap(({ to }) => to)).size >= ORDERS, PATIENCE);
  const unfinished = `SELECT id FROM "Work" WHERE status = 'running' OR "failingSince" IS NOT NULL OR "dueAt" <= now()`;
  await until(async () => (await query(unfinished)).length === 0, PATIENCE);

  const licenses = await query(
    `SELECT o."providerOrderId", l.email, l.status FROM "License" l LEFT JOIN "Order" o ON o.id = l."orderId"`,
  );
  expect(licenses.map((row) => `${row.providerOrderId} ${row.email} ${row.status}`).toSorted()).toEqual(
    orders.map(({ orderId, email }) => `${orderId} ${email} active`).toSorted(),
  );
  await inParallel(orders, async ({ email, productId }) => {
    const keys = [...new Set(store.keysOf(email))];
    const messageIds = new Set(store.inbox.to(email).map(({ messageId }) => messageId));
    expect({ email, keys: keys.length, messageIds: messageIds.size }).toEqual({
      email,
      keys: 1,
      messageIds: 1,
    });
    expect(await store.validate(keys[0], productId)).toMatchObject({ code: 'valid' });
  });
  const repeatedEmails = orders.flatMap(({ email }) => store.inbox.to(email).slice(1)).length;
  expect(repeatedEmails).toBeGreaterThan(0);
  expect(await query('SELECT count(*)::int FROM "PaymentEvent"')).toEqual([
    { count: new Set(events.map(({ id }) => id)).size },
  ]);
  // The webhooks refused while PostgreSQL was away may rightly be reported.
  expect((await store.findings()).filter(({ kind }) => kind !== 'webhook_failures')).toEqual([]);
  expect(nodes.map((node) => node.isRunning())).toEqual([true, true]);

  const seconds = Math.round((performance.now() - began) / 1000);
  process.stdout.write(
    `${JSON.stringify({ licenses: licenses.length, ...figures, repeatedEmails, seconds })}\n`,
  );
}, 900_000);
