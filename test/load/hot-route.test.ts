import { jest } from '@jest/globals';
import { openConnection } from '../harness/raw-http.js';
import { useShop } from '../harness/shop.js';
import { until } from '../harness/until.js';

const shop = useShop();
const PATH = '/v1/licenses/validate';

afterEach(() => jest.restoreAllMocks());

test('the hot route answers exactly as the framework does', async () => {
  const offer = await shop.offer();
  const { key } = await shop.buy(offer);
  const { productId } = offer;
  const bodies = [
    { key, productId },
    { key: 'unknown', productId },
    { key },
    { key: 'a\0', productId },
    '{',
    '',
    '[]',
    'null',
  ];
  const comparable = async (path: string, body: unknown) => {
    const answer = await shop.app.call('POST', path, body, { origin: 'https://app.example.com' });
    // Whether a connection is kept is no part of the answer.
    const { connection: _, 'keep-alive': __, ...headers } = Object.fromEntries(answer.headers);
    expect(headers['x-request-id']).toMatch(/^req_/);
    return {
      status: answer.status,
      body: { ...answer.body, requestId: '' },
      headers: { ...headers, 'x-request-id': '', date: '', vary: '' },
    };
  };

  // With a query string, the same route is served by the framework.
  for (const body of bodies)
    expect(await comparable(PATH, body)).toEqual(await comparable(`${PATH}?framework`, body));
});

describe('with the database too slow to keep up', () => {
  const FLOOD = 2500;
  let release: () => void;
  let request: string;
  let sale: Awaited<ReturnType<typeof shop.buy>>;

  beforeEach(async () => {
    const offer = await shop.offer();
    sale = await shop.buy(offer);
    const body = JSON.stringify({ key: sale.key, productId: offer.productId });
    request = `POST ${PATH} HTTP/1.1\r\nhost: keyonce\r\ncontent-length: ${body.length}\r\n\r\n${body}`;

    const { pool } = shop.database.postgres;
    const query = pool.query.bind(pool) as (...parts: unknown[]) => Promise<unknown>;
    const held = new Promise<void>((resolve) => (release = resolve));
    jest.spyOn(pool, 'query').mockImplementation((async (
      statement: { name?: string },
      ...rest: unknown[]
    ) => {
      if (statement.name) await held;
      return query(statement, ...rest);
    }) as never);
  });

  /** Fills the server, and gives the first answer that does not wait for the database. */
  async function flood() {
    const connection = await openConnection(shop.url);
    connection.write(request.repeat(FLOOD));
    const refusal = await until(async () => {
      const probe = await shop.app.call('POST', PATH, {});
      return probe.status !== 400 && probe;
    });
    return { connection, refusal };
  }

  test('what there is no room for is refused at once, and the rest is answered', async () => {
    const { connection, refusal } = await flood();
    expect(refusal.status).toBe(503);
    expect(refusal.headers.get('retry-after')).toBe('1');
    expect((await shop.app.call('GET', '/health/live')).status).toBe(200);

    release();
    const count = (status: number) => connection.received().split(`HTTP/1.1 ${status} `).length - 1;
    await until(() => count(200) + count(503) === FLOOD);
    expect(count(200)).toBeGreaterThanOrEqual(2000);
    expect(await sale.verdict()).toMatchObject({ valid: true });
  });

  test('a client that hangs up gives back all the room that it took', async () => {
    (await flood()).connection.hangUp();
    release();
    await until(async () => (await shop.app.call('POST', PATH, {})).status === 400);

    const next = await openConnection(shop.url);
    next.write(request.repeat(300));
    const statuses = () => next.received().match(/HTTP\/1.1 \d+/g) ?? [];
    await until(() => statuses().length === 300);
    expect(new Set(statuses())).toEqual(new Set(['HTTP/1.1 200']));
  });
});
