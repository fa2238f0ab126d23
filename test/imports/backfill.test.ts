import { DAY, isoDay } from '../../src/platform/clock.js';
import { useShop } from '../harness/shop.js';
import { newBuyer } from '../harness/storefront.js';
import { ago } from '../reconciliation/reconcile.js';
import { caughtUp, emailCount, imported, oldKey, seen } from './moving.js';

const shop = useShop();

function past(days: number, { price }: { price: string }, options: object = {}) {
  const email = newBuyer();
  return { email, ...ago(shop, days * DAY, () => shop.stripe.checkout({ price, email, ...options })) };
}

async function settled({ id }: { id: string }) {
  await caughtUp(shop);
  return shop.api.get(`/v1/backfills/${id}`);
}

const preview = async (body: object = {}) => settled(await shop.api.post('/v1/backfills', body));
const confirm = async ({ id }: { id: string }, body: object = {}) =>
  settled(await shop.api.post(`/v1/backfills/${id}/confirm`, body));

test('earlier orders are previewed, issued with no email, and mailed once when that is asked for', async () => {
  const once = await shop.offer();
  const monthly = await shop.offer({ product: 'Brushes', interval: 'month', seats: 2 });
  const stray = { price: shop.stripe.createPrice() };
  const [ancient, bought, refunded, keyed] = [
    past(400, once),
    past(40, once),
    past(30, once),
    past(20, once),
  ];
  const [subscribed, moved] = [past(10, monthly), past(10, monthly)];
  past(5, stray);
  ago(shop, 29 * DAY, () => shop.stripe.refund(refunded));
  const movedKey = oldKey();
  await imported(shop, [
    { key: oldKey(), email: keyed.email, plan: once.planId },
    { key: movedKey, email: moved.email, plan: monthly.planId, expires_at: '2020-01-31' },
  ]);

  const first = await preview({ since: isoDay(shop.clock.after(-100 * DAY)) });
  expect(first).toMatchObject({
    status: 'ready',
    toIssue: 3,
    notPaid: 1,
    alreadyImported: 1,
    withoutPlan: 1,
    unmappedPrices: [stray.price],
  });
  expect(await shop.database.license.count()).toBe(2);

  expect(await confirm(first)).toMatchObject({ status: 'done', issued: 3, toIssue: 0, unmailed: 3 });
  expect(await confirm(first)).toMatchObject({ status: 'done', issued: 3 });
  expect((await shop.api.call('POST', `/v1/backfills/${first.id}/confirm`, { sendEmail: true })).status).toBe(
    409,
  );
  await shop.deliver(shop.stripe.renew(subscribed));
  const buyers = [ancient, bought, refunded, keyed, subscribed, moved];
  const licenses = await Promise.all(buyers.map(({ email }) => shop.licensesOf(email)));
  expect(licenses.map(({ length }) => length)).toEqual([0, 1, 0, 1, 1, 1]);
  expect(await seen(shop, movedKey, monthly)).toMatchObject({ code: 'valid', seats: 2 });
  expect(await emailCount(shop)).toBe(0);
  expect(await shop.findings()).toEqual([]);

  await imported(shop, [
    { key: oldKey(), email: subscribed.email, plan: monthly.planId, subscription_id: subscribed.orderId },
  ]);
  const second = await preview();
  expect(second).toMatchObject({ toIssue: 1, unmailed: 3 });
  await confirm(second, { sendEmail: true });
  expect(await confirm(await preview(), { sendEmail: true })).toMatchObject({ status: 'done', issued: 0 });

  expect(buyers.map(({ email }) => shop.inbox.to(email).length)).toEqual([1, 1, 0, 0, 1, 1]);
  expect((await seen(shop, shop.keysOf(bought.email)[0], once)).code).toBe('valid');
  expect(shop.inbox.to(subscribed.email)[0]!.text).not.toContain('Old-');
  expect(shop.inbox.to(moved.email)[0]!.text).toContain(movedKey);
  expect(await shop.database.license.count()).toBe(5);
});

test('it cannot be confirmed before the preview is ready', async () => {
  let release!: () => void;
  const held = new Promise<void>((resolve) => (release = resolve));
  shop.stripe.beforeReply = () => held;
  const { id } = await shop.api.post('/v1/backfills', {});
  const { status, body } = await shop.api.call('POST', `/v1/backfills/${id}/confirm`, {});
  release();
  expect(`${status} ${body.detail}`).toMatch(/^409 .*still being read/);
  expect(await settled({ id })).toMatchObject({ status: 'ready', sendEmail: null });
});
