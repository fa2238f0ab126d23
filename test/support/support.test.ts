import { HOUR } from '../../src/platform/clock.js';
import { useShop } from '../harness/shop.js';
import { newBuyer } from '../harness/storefront.js';

const shop = useShop();

const resend = (id: string, body?: object, key?: string) =>
  shop.api.call('POST', `/v1/licenses/${id}/resend`, body, key ? { 'Idempotency-Key': key } : {});

test('licenses and events are found by whatever a buyer quotes', async () => {
  const offer = await shop.offer();
  await shop.buy(offer);
  const { licenseId, orderId, paymentIntentId, key } = await shop.buy(offer, {
    email: 'Mixed.Case+tag@Example.com',
  });

  for (const query of [
    { email: 'mixed.case+tag@example.com' },
    { email: ' MIXED.CASE+TAG@EXAMPLE.COM ' },
    { orderId },
    { orderId: paymentIntentId },
    { key },
    { key: key!.toLowerCase().replaceAll('-', ' ') },
  ] as any[]) {
    expect(await shop.api.list('/v1/licenses', query)).toMatchObject([{ id: licenseId }]);
    const events = await shop.api.list('/v1/events', query);
    expect(events.filter(({ type }) => type === 'checkout.session.completed')).toHaveLength(1);
    const found = await shop.api.post('/v1/search', { query: Object.values(query)[0] });
    expect(found.licenses).toMatchObject([{ id: licenseId }]);
    expect(JSON.stringify(found)).not.toContain(key);
  }
  for (const query of [{ email: '%@example.com' }, { orderId: 'cs_none' }, { key: '---' }] as any[]) {
    expect(await shop.api.list('/v1/licenses', query)).toEqual([]);
    expect(await shop.api.list('/v1/events', query)).toEqual([]);
  }
});

test.each(['licenses', 'events', 'orders', 'products', 'plans', 'audit-log', 'findings'])(
  'pages of %s hold every row once',
  async (list) => {
    while ((await shop.api.list(`/v1/${list}`)).length < 3)
      await shop.buy(await shop.offer(), { email: null } as any);
    const rows = [];
    let cursor: string | null = null;
    do {
      const page: any = await shop.api.get(`/v1/${list}`, { limit: '2', ...(cursor && { cursor }) });
      expect(page.data.length).toBeLessThanOrEqual(2);
      rows.push(...page.data);
      cursor = page.nextCursor;
    } while (cursor);
    expect(rows).toEqual(await shop.api.list(`/v1/${list}`, { limit: '200' }));
  },
);

test('a replay retries a refused email, and repeats nothing that is done', async () => {
  const email = newBuyer();
  shop.inbox.refuseRecipient(email);
  await shop.buy(await shop.offer(), { email });
  shop.inbox.acceptRecipient(email);
  const [event] = await shop.api.list('/v1/events', { email });

  for (const id of [event.id, event.providerEventId]) {
    expect((await shop.api.call('POST', `/v1/events/${id}/replay`)).status).toBe(202);
    await shop.settle();
    expect(await shop.licensesOf(email)).toHaveLength(1);
    expect(shop.keysOf(email)).toHaveLength(1);
  }
});

test('a resend mails the same key, once for each Idempotency-Key', async () => {
  const { licenseId, email, key } = await shop.buy(await shop.offer());
  const answers = await Promise.all(
    [undefined, undefined, 'again', 'again', 'again'].map((header) => resend(licenseId, undefined, header)),
  );
  await shop.settle();

  expect(answers.map(({ status }) => status)).toEqual([202, 202, 202, 202, 202]);
  expect(shop.keysOf(email)).toEqual([key, key, key, key]);
  expect(new Set(shop.inbox.to(email).map(({ messageId }) => messageId)).size).toBe(4);
  expect((await resend(licenseId, { email: newBuyer() }, 'again')).status).toBe(422);
  expect((await resend(licenseId, { email: 'a@example.com, b@example.com' })).status).toBe(400);
  expect((await resend('lic_none')).status).toBe(404);
});

test('a corrected address gets the key and survives a sync, and waiting mail to the wrong one is dropped', async () => {
  const [wrong, right] = [newBuyer(), newBuyer()];
  shop.inbox.refuseRecipient(wrong, 450);
  const offer = await shop.offer({ interval: 'month' });
  const { licenseId, orderId, license } = await shop.buy(offer, { email: wrong });

  await resend(licenseId, { email: right });
  await shop.api.post(`/v1/orders/${orderId}/sync`);
  await shop.settle();
  shop.inbox.acceptRecipient(wrong);
  await shop.pass(HOUR);

  expect(shop.inbox.to(wrong)).toEqual([]);
  expect(await shop.validate(shop.keysOf(right)[0], offer.productId)).toMatchObject({ valid: true });
  expect(await license()).toMatchObject({
    email: right,
    emails: [{ status: 'skipped' }, { status: 'sent' }],
  });
  expect(await shop.api.list('/v1/events', { email: right })).not.toEqual([]);
});

test('ten issues by hand at once with one Idempotency-Key give one license, and another body is refused', async () => {
  const { planId, productId } = await shop.offer();
  const email = newBuyer();
  const issue = (more = {}) =>
    shop.api.call('POST', '/v1/licenses', { planId, email, ...more }, { 'Idempotency-Key': 'once' });
  const answers = await Promise.all(Array.from({ length: 10 }, () => issue()));
  await shop.settle();

  const { id, key } = answers[0]!.body;
  for (const answer of answers) expect(answer).toMatchObject({ status: 201, body: { id, key } });
  expect(shop.keysOf(email)).toEqual([key]);
  expect(await shop.validate(key, productId)).toMatchObject({ valid: true });
  expect(await issue({ quantity: 2 })).toMatchObject({
    status: 422,
    body: { detail: expect.stringContaining('Idempotency-Key') },
  });
  expect(await shop.licensesOf(email)).toHaveLength(1);

  await shop.api.post('/v1/licenses', { planId, email });
  expect(await shop.licensesOf(email)).toHaveLength(2);
});

test('every staff action is in the audit log, with no key, and a refused one is not', async () => {
  const offer = await shop.offer();
  const { productId, planId } = offer;
  const { licenseId, email, license } = await shop.buy(offer);
  const { orderId, emails } = await license();
  const [event] = await shop.api.list('/v1/events', { email });
  const workId = `deliver_${emails[0].id}`;

  const issued = await shop.api.post('/v1/licenses', { planId, email });
  await resend(licenseId);
  await resend('lic_none');
  for (const path of [
    `events/${event.id}/replay`,
    `orders/${orderId}/sync`,
    `orders/${orderId}/backfill`,
    `work/${workId}/retry`,
  ])
    await shop.api.post(`/v1/${path}`);
  await shop.api.put('/v1/unlicensed-prices/price_mug');
  await shop.api.delete(`/v1/plans/${planId}`);
  await shop.api.patch(`/v1/products/${productId}`, { name: 'Inkwell' });

  const log = (await shop.api.list('/v1/audit-log', { limit: '11' })).toReversed();
  expect(log.map(({ action, subjectId }) => [action, subjectId])).toEqual([
    ['product.create', productId],
    ['plan.create', planId],
    ['license.issue', issued.id],
    ['license.resend', licenseId],
    ['event.replay', event.id],
    ['order.sync', orderId],
    ['order.backfill', orderId],
    ['work.retry', workId],
    ['price.mark', 'price_mug'],
    ['plan.change', planId],
    ['product.change', productId],
  ]);
  expect(log.at(-1)).toMatchObject({ actor: expect.any(String), detail: { name: 'Inkwell' } });
  expect(JSON.stringify(log)).not.toContain(issued.key);
});
