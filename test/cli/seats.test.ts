import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decodeJwt } from 'jose';
import { DEFAULT_TERMS } from '../../src/catalog/terms.js';
import { useShop } from '../harness/shop.js';
import { keyonceFor } from './keyonce.js';

const shop = useShop();
const keyonce = keyonceFor(shop);
let folder: string;

beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), 'keyonce-air-gap-'));
});
afterAll(() => rm(folder, { recursive: true }));

test("a plan's terms are set, left alone and taken back", async () => {
  const { productId } = await shop.offer();
  const options = `--seats 2 --lease-seconds 60 --duration-days 30 --updates-days 20 --fallback --trial-days 7
    --offline-days 3 --entitlements export,sync --checkout-url https://pay.example.com/a`;
  const plan = await keyonce.json('plans', 'create', 'All', '--product', productId, ...options.split(/\s+/));
  expect(plan).toMatchObject({
    leaseSeconds: 60,
    durationDays: 30,
    updatesDays: 20,
    fallback: true,
    trialDays: 7,
    offlineDays: 3,
    entitlements: ['export', 'sync'],
    checkoutUrl: 'https://pay.example.com/a',
  });
  expect(await keyonce.json('plans', 'change', 'All', '--name', 'Most')).toEqual({ ...plan, name: 'Most' });

  const undo = `--seats unlimited --lease-seconds none --duration-days unlimited --updates-days unlimited --no-fallback
    --trial-days none --offline-days unlimited --entitlements none --checkout-url none`;
  expect(await keyonce.json('plans', 'change', 'Most', ...undo.split(/\s+/))).toMatchObject({
    ...DEFAULT_TERMS,
    checkoutUrl: null,
  });
});

test('a request file becomes a license file, whose seat staff can list and free', async () => {
  const { productId, ...offer } = await shop.offer({ seats: 1 });
  const { key, email } = await shop.buy({ productId, ...offer });
  const request = (fingerprint: string) => JSON.stringify({ key, productId, fingerprint, name: 'Café lab' });
  await writeFile(join(folder, 'lab.json'), `\ufeff${request('lab')}\r\n`);
  await writeFile(join(folder, 'other.json'), request('other'));
  await writeFile(join(folder, 'legacy.json'), request('lab'), 'latin1');

  const { file } = await keyonce.json('air-gap', join(folder, 'lab.json'));
  expect(decodeJwt((await readFile(file, 'utf8')).trim())).toMatchObject({
    valid: true,
    fingerprint: 'lab',
    airGapped: true,
  });
  expect(await keyonce.run('air-gap', join(folder, 'other.json'))).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('seats_exhausted'),
  });
  expect(existsSync(join(folder, 'other.license'))).toBe(false);
  expect((await keyonce.run('air-gap', join(folder, 'legacy.json'))).stderr).toContain('JSON in UTF-8');

  expect(await keyonce.text('machines', email)).toMatch(/Café lab +air-gapped/);
  expect(await keyonce.json('free-seat', email, 'café LAB')).toEqual([]);
});

test('find says that a renewal fits no one license, and attach mends that', async () => {
  const offer = await shop.offer({ durationDays: 30 });
  const options = ['--product', offer.productId, '--renewal', '--duration-days', '30'];
  const price = shop.stripe.createPrice();
  await keyonce.text('plans', 'create', 'Renewal', '--price', price, ...options);
  const { licenseId } = await shop.buy(offer);
  const { orderId } = await shop.buy({ ...offer, price });
  expect(await keyonce.text('find', orderId)).toContain('keyonce attach');

  await keyonce.text('attach', orderId, licenseId);
  await shop.settle();
  expect(await keyonce.json('find', orderId)).toMatchObject({
    licenses: [{ id: licenseId }],
    orders: [{ whyNoLicense: null }],
  });
});

test('signing keys are added, listed and revoked', async () => {
  const { productId } = await shop.offer();
  const added = await keyonce.json('signing-keys', 'add', productId);
  const [old, newest] = await keyonce.json('signing-keys', productId);
  expect(newest).toEqual(added);

  await keyonce.text('signing-keys', 'revoke', productId, old.id);
  expect((await shop.app.get(`/v1/products/${productId}/jwks`)).keys).toMatchObject([{ x: added.publicKey }]);
});
