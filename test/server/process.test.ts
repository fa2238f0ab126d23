import { randomBytes } from 'node:crypto';
import { type Backend, createBackend, onRealServers } from '../harness/backend.js';
import { openConnection } from '../harness/raw-http.js';
import { runKeyonce, type ServerProcess, startServer } from '../harness/server-process.js';
import { newBuyer, Storefront } from '../harness/storefront.js';
import { until } from '../harness/until.js';

let store: Storefront;
let backend: Backend;
let server: ServerProcess;
let offer: Awaited<ReturnType<Storefront['offer']>>;

const env = () => ({ ...store.env, ...backend.env, PORT: '0' });

async function start() {
  server = await startServer({ ...store.env, ...backend.env });
  store.url = server.url;
}

beforeAll(async () => {
  [store, backend] = await Promise.all([Storefront.open(), createBackend()]);
  await start();
  offer = await store.offer();
});

afterAll(async () => {
  await server.kill('SIGKILL');
  await store.close();
  await backend.dispose();
});

test('kill -9 straight after the 200, and a restart with no redelivery, ends with the license and the email', async () => {
  const email = newBuyer();
  const { events } = store.stripe.checkout({ price: offer.price, email });
  // Stripe never answers the first process, so it cannot have finished before it is killed.
  store.stripe.intercept = () => new Promise(() => undefined);
  await store.send(events.filter(({ type }) => type === 'checkout.session.completed'));
  await server.kill('SIGKILL');
  store.stripe.intercept = undefined;
  await start();
  const key = await until(() => store.keysOf(email)[0]);

  expect(await store.validate(key, offer.productId)).toMatchObject({ valid: true });
  expect(await store.licensesOf(email)).toHaveLength(1);
  expect(store.inbox.to(email)).toHaveLength(1);
}, 120_000);

(onRealServers ? test.skip : test)('a second process on one DATA_DIR is refused', async () => {
  expect(await runKeyonce(['serve'], env())).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('DATA_DIR'),
  });
  expect(await store.app.get('/health/ready')).toMatchObject({ status: 'ok' });
});

test('SIGTERM finishes the request and the email in hand, and waits for no idle connection', async () => {
  const email = newBuyer();
  let acceptMail: (() => void) | undefined;
  store.inbox.intercept = () => new Promise<void>((resolve) => (acceptMail = resolve));
  await store.send(store.stripe.checkout({ price: offer.price, email }));
  await until(() => acceptMail);

  const silent = await openConnection(server.url);
  const idle = await openConnection(server.url);
  idle.write('GET /health/live HTTP/1.1\r\nHost: localhost\r\n\r\n');
  const busy = await openConnection(server.url);
  const body = JSON.stringify({ key: 'unknown', productId: offer.productId });
  busy.write(
    `POST /v1/licenses/validate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n` +
      `Expect: 100-continue\r\nContent-Length: ${body.length}\r\n\r\n`,
  );
  await until(() => idle.received().includes('200 OK') && busy.received().includes('100 Continue'));

  const exited = server.kill('SIGTERM');
  await until(() => server.output().includes('"stopping"'));
  store.inbox.intercept = undefined;
  acceptMail!();
  await Promise.all([idle.closed, silent.closed]);
  busy.write(body);

  expect(await busy.closed).toMatch(/200 OK.*connection: close.*"not_found"/is);
  expect(await exited).toBe(0);
  const lines = (await server.finished).stdout.trim().split('\n');
  expect(lines.map((line) => JSON.parse(line)).at(-1)).toMatchObject({ msg: 'stopped' });

  await start();
  const [license] = await store.licensesOf(email);
  expect((await store.api.get(`/v1/licenses/${license.id}`)).emails).toMatchObject([{ status: 'sent' }]);
  expect(store.inbox.to(email)).toHaveLength(1);
}, 120_000);

describe('the start stops, naming the variable,', () => {
  beforeAll(() => server.kill());

  test.each<[string, string, () => string]>([
    ['another', 'MASTER_KEY', () => randomBytes(32).toString('base64')],
    ['no', 'MASTER_KEY', () => ''],
    ['a busy', 'PORT', () => new URL(store.stripe.url).port],
  ])('with %s %s', async (_, name, value) => {
    const { code, stderr } = await runKeyonce(['serve'], { ...env(), [name]: value() });

    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining(name) });
    expect(stderr).not.toMatch(/^\s+at |[\w+/]{43}=/m);
  });
});
