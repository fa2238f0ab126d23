import { useShop } from '../harness/shop.js';
import { newBuyer } from '../harness/storefront.js';
import { keyonceFor } from './keyonce.js';

const shop = useShop();
const keyonce = keyonceFor(shop);

test('check fails while a finding is open, and when it cannot ask', async () => {
  expect(await keyonce.json('check')).toEqual({ ok: true, findings: [] });
  await shop.buy({ price: shop.stripe.createPrice(), productId: '' });
  expect(await keyonce.run('check')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('unmapped_price'),
  });
  expect(await keyonce.run('check', '--token', 'wrong')).toMatchObject({ code: 1, stdout: '' });
});

test('reconcile reports a lost purchase, and issues it unless the run is dry', async () => {
  const email = newBuyer();
  const { orderId } = shop.stripe.checkout({ price: (await shop.offer()).price, email });
  expect(await keyonce.text('reconcile', '--dry-run')).toContain(orderId);
  expect(await shop.licensesOf(email)).toEqual([]);

  expect(await keyonce.json('reconcile')).toMatchObject({
    status: 'finished',
    changed: 1,
    orders: [{ providerOrderId: orderId, decision: expect.stringContaining('active') }],
  });
});

test('suspend, revoke, reinstate and seats change the license that a key, an email or an id names', async () => {
  const { email, key, licenseId } = await shop.buy(await shop.offer({ seats: 2 }));
  expect(await keyonce.text('suspend', key!, '--no-notify', '--reason', 'Shared')).toMatch(
    /State +suspended/,
  );
  expect(await keyonce.json('revoke', email)).toMatchObject({ status: 'canceled' });
  expect(await keyonce.json('reinstate', licenseId)).toMatchObject({ status: 'active' });
  expect(await keyonce.json('seats', email, '9')).toMatchObject({ seats: 9 });
  expect(await keyonce.json('seats', email, 'plan')).toMatchObject({ seats: 2 });
  expect(shop.inbox.to(email)).toHaveLength(1);
});

test('keep and extend bring a license back', async () => {
  const refunded = await shop.buy(await shop.offer());
  const ended = await shop.buy(await shop.offer({ interval: 'month' }));
  await shop.deliver([...shop.stripe.refund(refunded), ...shop.stripe.cancel(ended)]);

  expect(await keyonce.json('keep', refunded.email)).toMatchObject({ status: 'active' });
  expect(await keyonce.json('extend', ended.email, '--until', '2099-01-31')).toMatchObject({
    status: 'active',
    expiresAt: '2099-01-31T23:59:59.000Z',
  });
  expect(await keyonce.json('extend', ended.email, '--undo')).toMatchObject({ status: 'canceled' });
  expect(await keyonce.run('extend', ended.email)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--days'),
  });
});

test('transfer and replace-key mail the new owner, and find does not call the order unlicensed', async () => {
  const sale = await shop.buy(await shop.offer());
  const heir = newBuyer();
  await keyonce.text('transfer', sale.email, heir, '--keep-key');
  await shop.settle();
  await keyonce.text('replace-key', heir);
  await shop.settle();

  expect(shop.keysOf(heir).map((key) => key === sale.key)).toEqual([true, false]);
  expect(await keyonce.json('find', sale.email)).toMatchObject({
    licenses: [],
    orders: [{ whyNoLicense: null }],
  });
});

test('find says when the payment would not give a usable license either', async () => {
  const { email } = await shop.buy({ price: shop.stripe.createPrice(), productId: '' }, { delayed: true });
  expect(await keyonce.text('find', email)).toContain(
    'has not arrived yet. A license would be pending. No plan has',
  );
});

test('trace tells a purchase once, however many orders it made', async () => {
  const [monthly, once] = [await shop.offer({ interval: 'month' }), await shop.offer()];
  const { email, key } = await shop.buy(monthly, {
    lines: [{ price: monthly.price }, { price: once.price }],
  });
  expect(await keyonce.json('trace', email)).toMatchObject([{ orders: [{}, {}] }]);
  expect(await keyonce.text('trace', key!)).toContain(shop.inbox.to(email)[0]!.messageId);
});

test('settings changes only what it is given', async () => {
  await keyonce.text('settings', '--notify-access-ended', 'off', '--event-retention-days', '90');
  expect(await keyonce.json('settings')).toMatchObject({
    notifyAccessEnded: false,
    notifyPaymentProblem: true,
    eventRetentionDays: 90,
  });
});

test('plans change can apply to past sales', async () => {
  const offer = await shop.offer({ seats: 1 });
  const sale = await shop.buy(offer);
  await keyonce.text('plans', 'change', offer.planId, '--seats', '4', '--apply-to-past-sales');
  await shop.settle();
  expect((await sale.verdict()).license.seats).toBe(4);
});

test('reconcile says what is stopping it: an order that cannot be synced, or a list that cannot be read', async () => {
  const { orderId } = shop.stripe.checkout({ price: (await shop.offer()).price, email: newBuyer() });
  shop.stripe.intercept = ({ path }) => (path.includes(orderId) ? { status: 404 } : undefined);
  expect(await keyonce.run('reconcile')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`Not finished. ${orderId}: Sync failed.`),
  });

  shop.stripe.intercept = () => ({ status: 401 });
  await shop.api.post('/v1/reconciliations', {});
  await shop.settle();
  const { code, stdout } = await keyonce.run('reconcile', '--json', '--wait', '0');
  expect(code).toBe(1);
  expect(JSON.parse(stdout).stoppedBy).toMatch(/401|key/i);
});
