import { DAY } from '../../src/platform/clock.js';
import { useShop } from '../harness/shop.js';
import { newBuyer } from '../harness/storefront.js';
import { keyonceFor } from './keyonce.js';

const shop = useShop();
const keyonce = keyonceFor(shop);

test('find takes an email in any case, a key or an order id', async () => {
  const { email, key, orderId, licenseId } = await shop.buy(await shop.offer());
  for (const query of [email.toUpperCase(), key!.toLowerCase(), orderId]) {
    expect(await keyonce.json('find', query)).toMatchObject({
      licenses: [{ id: licenseId }],
      orders: [{ whyNoLicense: null }],
    });
  }
  expect(await keyonce.text('find', email)).toMatch(/State +active/);
  expect(await keyonce.text('find', 'nobody@example.com')).toContain('Nothing matches');
});

test('find goes past the limit of one search', async () => {
  const { planId } = await shop.offer();
  const email = newBuyer();
  for (let count = 0; count < 51; count++) await shop.api.post('/v1/licenses', { planId, email });
  expect((await keyonce.json('find', email)).licenses).toHaveLength(51);
});

test('find says which price has no plan', async () => {
  const price = shop.stripe.createPrice();
  const { email } = await shop.buy({ price, productId: '' });
  expect(await keyonce.text('find', email)).toContain(`No plan has ${price}`);
});

test("a buyer's name puts no control character on the terminal", async () => {
  const { planId } = await shop.offer();
  const email = newBuyer();
  const { id } = await shop.api.post('/v1/licenses', { planId, email });
  const name = 'A\u001b[2J\u009b31m\u202eB\nLicense forged';
  await shop.database.license.update({ where: { id }, data: { name } });

  const text = await keyonce.text('find', email);
  const json = await keyonce.text('find', email, '--json');
  expect((text + json).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Bidi_Control}]/u);
  expect(text).not.toMatch(/^License forged/m);
  expect(JSON.parse(json).licenses[0].name).toBe(name);
});

test('resend mails the same key, to a corrected address if given', async () => {
  const { email, key } = await shop.buy(await shop.offer());
  await keyonce.text('resend', email);
  await shop.settle();
  const corrected = newBuyer();
  expect(await keyonce.json('resend', key!, '--to', corrected)).toMatchObject({ email: corrected });
  await shop.settle();

  expect([shop.keysOf(email), shop.keysOf(corrected)]).toEqual([[key, key], [key]]);
});

test('an ambiguous resend lists the choices and sends nothing', async () => {
  const offer = await shop.offer();
  const { email, licenseId } = await shop.buy(offer);
  await shop.buy(offer, { email });

  const { code, stdout, stderr } = await keyonce.run('resend', email, '--json');
  await shop.settle();
  expect(code).toBe(1);
  expect(stderr).toContain(licenseId);
  expect(JSON.parse(stdout).choices).toHaveLength(2);
  expect(shop.inbox.to(email)).toHaveLength(2);
});

test('issue gives a working key, once for each idempotency key', async () => {
  const { planId, productId } = await shop.offer({ seats: 2 });
  const args = ['issue', newBuyer(), '--plan', planId, '--quantity', '3', '--idempotency-key', 'ticket-1'];
  const { key } = await keyonce.json(...args);

  expect(await shop.use(key, productId)).toMatchObject({ valid: true, license: { seats: 6 } });
  expect(await keyonce.text(...args)).toContain(`Key: ${key}`);
});

test.each(['sync', 'replay'])('%s picks up a refund whose webhook never came', async (command) => {
  const sale = await shop.buy(await shop.offer());
  shop.stripe.refund(sale);
  const completed = sale.events.find(({ type }) => type === 'checkout.session.completed')!;

  await keyonce.text(command, command === 'sync' ? sale.orderId : completed.id);
  await shop.settle();
  expect((await sale.verdict()).code).toBe('canceled');
});

test('backfill issues an order from before the start date, as find suggests', async () => {
  const { price } = await shop.offer();
  const email = newBuyer();
  await shop.database.connection.updateMany({
    data: { startedAt: new Date(shop.clock.now().getTime() + DAY) },
  });
  await shop.deliver(shop.stripe.checkout({ price, email }));
  await shop.database.connection.updateMany({ data: { startedAt: new Date(0) } });

  const [, orderId] = /keyonce backfill (\S+)/.exec(await keyonce.text('find', email))!;
  await keyonce.text('backfill', orderId!);
  await shop.settle();
  expect(shop.keysOf(email)).toHaveLength(1);
});

test('retry runs work that had given up, as its finding suggests', async () => {
  const offer = await shop.offer();
  await shop.inbox.stop();
  const { email } = await shop.buy(offer);
  await shop.pass(4 * DAY);
  await shop.inbox.resume();

  const [, workId] = /keyonce retry (\S+)/.exec(await keyonce.text('findings'))!;
  await keyonce.text('retry', workId!);
  await shop.settle();
  expect(shop.keysOf(email)).toHaveLength(1);
});

test.each([
  [['products', '--token', 'not-the-token'], /refused the token.*ADMIN_TOKEN/],
  [['products', '--token', ''], /No admin token.*--token/],
  [['products', '--url', 'example'], /--url should be a URL/],
  [['sync', 'cs_unknown/x'], /no order with that id/],
  [['resend', 'nobody@example.com'], /nothing was sent.*keyonce find/],
  [['plans', 'create', 'Pro', '--product', 'Absent'], /No product.*keyonce products/],
])('%j fails, and says why', async (args, message) => {
  expect(await keyonce.run(...args)).toEqual({ code: 1, stdout: '', stderr: expect.stringMatching(message) });
});
