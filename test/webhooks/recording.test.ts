import { createHmac, randomBytes } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { useShop } from '../harness/shop.js';
import { newBuyer } from '../harness/storefront.js';

const shop = useShop();
const now = () => Math.floor(Date.now() / 1000);
const storedCount = () => shop.database.paymentEvent.count();

function post(body: string | Buffer, signature?: string, headers = {}) {
  return shop.app.call('POST', '/webhooks/stripe', body, {
    ...(signature !== undefined && { 'stripe-signature': signature }),
    ...headers,
  });
}

function postSigned(body: string | Buffer, headers = {}) {
  const time = now();
  const hmac = createHmac('sha256', shop.stripe.webhookSecret).update(`${time}.`).update(body);
  return post(body, `t=${time},v1=${hmac.digest('hex')}`, headers);
}

/** Sends a signed body, and returns the event as support sees it. */
async function store(body: string | Buffer, headers = {}) {
  const answer = await postSigned(body, headers);
  expect(answer).toMatchObject({ status: 200 });
  return shop.api.get(`/v1/events/${answer.body.id}`);
}

function eventText(fields: object = {}) {
  const id = `evt_${randomBytes(8).toString('hex')}`;
  return JSON.stringify({ id, type: 'payout.paid', livemode: false, data: { object: {} }, ...fields });
}

async function paidEvent() {
  const { price } = await shop.offer();
  const email = newBuyer();
  const { events } = shop.stripe.checkout({ price, email });
  return { email, event: events.find(({ type }) => type === 'checkout.session.completed')! };
}

describe('the signature', () => {
  test.each<[string, (body: string) => string | undefined, RegExp]>([
    ['missing', () => undefined, /missing/],
    ['empty', () => '', /missing/],
    ['nonsense', () => 't=,v1=,,=', /does not match/],
    ['of another secret', (body) => shop.stripe.sign(body, { secret: 'whsec_other' }), /does not match/],
    ['of another body', (body) => shop.stripe.sign(`${body} `), /does not match/],
    ['of another scheme', (body) => shop.stripe.sign(body).replace('v1', 'v0'), /does not match/],
    ['stale', (body) => shop.stripe.sign(body, { timestamp: now() - 310 }), /five minutes old/],
  ])('one that is %s gets 400 and stores nothing', async (_, sign, detail) => {
    const before = await storedCount();
    const body = eventText();
    const answer = await post(body, sign(body));

    expect(answer).toMatchObject({ status: 400, body: { detail: expect.stringMatching(detail) } });
    expect(answer.body.detail).not.toContain(shop.stripe.webhookSecret.slice(-4));
    expect(await storedCount()).toBe(before);
  });

  test('while a secret is being rolled, either of two signatures is enough', async () => {
    const body = eventText();
    const timestamp = now();
    const [ours, old] = [shop.stripe.webhookSecret, 'whsec_old'].map(
      (secret) => shop.stripe.sign(body, { timestamp, secret }).split(',')[1],
    );

    expect((await post(body, `t=${timestamp},${old},${ours}`)).body).toMatchObject({ duplicate: false });
    expect((await post(body, `t=${timestamp},${ours},${old}`)).body).toMatchObject({ duplicate: true });
  });
});

describe('a signed event', () => {
  test('of a type that we do not use is stored, and Stripe is not asked about it', async () => {
    shop.stripe.clearRequests();
    const body = eventText({ api_version: '2014-01-31' });

    expect(await store(body)).toMatchObject({ type: 'payout.paid', outcome: 'unused', body });
    await shop.settle();
    expect(shop.stripe.requests).toEqual([]);
  });

  test('in an old API version gives the license', async () => {
    const { email, event } = await paidEvent();
    const data = { object: { id: event.data.object.id, display_items: [] } };
    await store(JSON.stringify({ ...event, api_version: '2019-03-14', data }));
    await shop.settle();

    expect(shop.keysOf(email)).toHaveLength(1);
  });

  test('in the thin form gives the license, and an unused thin one is stored', async () => {
    const { email, event } = await paidEvent();
    await store(JSON.stringify(shop.stripe.thinEvent(event)));
    await shop.settle();
    const ping = { object: 'v2.core.event', type: 'v2.core.event_destination.ping', related_object: null };

    expect(shop.keysOf(email)).toHaveLength(1);
    expect(await store(eventText({ ...ping, data: undefined }))).toMatchObject({ outcome: 'unused' });
  });

  test('from the other mode is stored and issues nothing', async () => {
    const { email, event } = await paidEvent();

    expect(await store(JSON.stringify({ ...event, livemode: true }))).toMatchObject({
      outcome: 'wrong_mode',
    });
    await shop.settle();
    expect(await shop.licensesOf(email)).toEqual([]);
  });

  const everywhere = (text: string) => ({
    id: `evt_${text}`,
    type: `customer.subscription.${text}`,
    data: { object: { id: text, customer_details: { email: `${text}@example.com` } } },
  });

  test.each<[string, object]>([
    ['NUL characters', everywhere('a\0b')],
    ['lone surrogates', everywhere('a\ud800b')],
    ['huge ids', everywhere(randomBytes(20_000).toString('hex'))],
    ['huge ids of wide characters', everywhere(randomBytes(20_000).toString('utf16le'))],
    ['an id that is only a NUL', { id: '\0' }],
    ['null data', { type: 'invoice.paid', data: null }],
    ['a list as its object', { type: 'invoice.paid', data: { object: [] } }],
    ['numbers for text', { type: 'invoice.paid', livemode: 0, data: { object: { id: 7, email: 7 } } }],
    ['a type named like a built-in property', { type: 'constructor' }],
    ['three megabytes of metadata', { metadata: 'x'.repeat(3_000_000) }],
  ])('with %s is stored as it came, and once', async (_, fields) => {
    const body = eventText(fields);

    expect((await store(body)).body === body).toBe(true);
    expect((await postSigned(body)).body).toMatchObject({ duplicate: true });
  });

  test('that nests very deeply is stored', async () => {
    const body = eventText({ deep: 0 }).replace('"deep":0', `"deep":${'['.repeat(1e5)}${']'.repeat(1e5)}`);

    expect(await store(body)).toMatchObject({ outcome: 'unused' });
  });

  test('that is not valid UTF-8 is stored', async () => {
    expect(await store(Buffer.from(eventText({ name: 'Zoë' }), 'latin1'))).toMatchObject({
      outcome: 'unused',
    });
  });

  test.each(['text/plain', 'application/x-www-form-urlencoded'])('sent as %s is stored', async (type) => {
    expect(await store(eventText(), { 'content-type': type })).toMatchObject({ outcome: 'unused' });
  });
});

test.each(['', '{', '[]', 'null', '{}'])('the signed body "%s" is no event, and gets 400', async (body) => {
  expect(await postSigned(body)).toMatchObject({
    status: 400,
    body: { detail: expect.stringContaining('not a Stripe event') },
  });
});

const { STRIPE_FIXTURES: fixtures = '' } = process.env;

(fixtures ? test : test.skip)('every event recorded in STRIPE_FIXTURES is stored', async () => {
  const names = readdirSync(fixtures).filter((name) => /^event\..*\.json$/.test(name));
  expect(names).not.toEqual([]);

  for (const name of names) {
    const recorded = JSON.parse(readFileSync(join(fixtures, name), 'utf8'));
    // Some recordings share a placeholder id.
    const body = JSON.stringify({ ...recorded, id: `${recorded.id}_${name}` });
    expect(await store(body)).toMatchObject({ type: recorded.type, body });
  }
});
