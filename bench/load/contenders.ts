import assert from 'node:assert/strict';
import { hash, randomInt } from 'node:crypto';
import { createLocalJWKSet, jwtVerify } from 'jose';
import { Api } from '../../test/harness/api.js';
import { keyOf } from '../seeding/buyers.js';
import type { Shop } from '../seeding/shops.js';
import type { Keyonce } from '../servers/keyonce.js';
import { type Env, NodeServer } from '../servers/node-server.js';
import { query } from '../servers/postgres.js';
import { questionOf, VALIDATE } from './key-requests.js';
import type { Contender } from './rounds.js';
import { type Expected, type Requests, runWrk } from './wrk.js';

const SAMPLE = 20;

const sampleOf = ({ licenses }: Shop): number[] => Array.from({ length: SAMPLE }, () => randomInt(licenses));

export async function echoContender(shop: Shop, requests: Requests): Promise<Contender> {
  const server = await NodeServer.program('echo');
  const api = new Api(() => server.url, null);
  return {
    name: 'Bare `node:http` JSON echo',
    server,
    load: (seconds) => runWrk(server, requests, [shop.productId], seconds),
    async checkSample() {
      const question = questionOf(randomInt(shop.licenses), false);
      assert.deepEqual(await api.post(VALIDATE, question), question);
    },
  };
}

export async function peerContender(
  name: string,
  shop: Shop,
  requests: Requests,
  storage: Env,
): Promise<Contender> {
  const server = await NodeServer.program('peer', {
    ...storage,
    KEYS: String(shop.licenses),
    NODE_ENV: 'production',
  });
  const api = new Api(() => server.url, null);
  const verify = (n: number) => api.post(VALIDATE, { key: keyOf(n) });
  return {
    name,
    server,
    load: (seconds) => runWrk(server, requests, ['"valid":true'], seconds),
    async checkSample() {
      await Promise.all(
        sampleOf(shop).map(async (n) => assert.equal((await verify(n)).key?.referenceId, `owner-${n}`)),
      );
      assert.equal((await verify(shop.licenses)).valid, false);
    },
  };
}

export interface Validating {
  name: string;
  keyonce: Keyonce;
  shop: Shop;
  /** Where the right answers are looked up. */
  shopUrl: string;
  requests: Requests;
  signed?: boolean;
}

export async function keyonceContender({
  name,
  keyonce,
  shop,
  shopUrl,
  requests,
  signed = false,
}: Validating): Promise<Contender> {
  const { productId } = shop;
  const app = keyonce.api.as(null);
  const jwks = createLocalJWKSet(await app.get(`/v1/products/${productId}/jwks`));
  const expected: Expected = signed ? ['"code":"valid"', '"token":"ey'] : ['"code":"valid"'];
  const ask = (question: object) => app.post(VALIDATE, { ...question, productId });
  // Ids sort by age, so a buyer's number is the place of their license.
  const sample = await query<{ n: number; id: string }>(
    shopUrl,
    `SELECT * FROM (SELECT id, row_number() OVER (ORDER BY id)::int - 1 AS n FROM "License") placed WHERE n = ANY($1)`,
    [sampleOf(shop)],
  );
  assert(sample.length > 0, 'The shop has no licenses.');

  async function checkAnswer({ n, id }: { n: number; id: string }): Promise<void> {
    const question = questionOf(n, signed);
    const { valid, code, license, token } = await ask(question);
    assert.deepEqual([valid, code, license?.id, license?.status], [true, 'valid', id, 'active']);
    if (!signed) return;
    const { payload } = await jwtVerify(token, jwks, { audience: productId, subject: id });
    assert.deepEqual(
      [payload.valid, payload.nonce, payload.fingerprint, payload.keyHash],
      [true, question.nonce, question.fingerprint, hash('sha256', question.key, 'base64url')],
    );
  }

  return {
    name,
    server: keyonce.server,
    load: (seconds) => runWrk(keyonce.server, requests, expected, seconds),
    async checkSample() {
      await Promise.all(sample.map(checkAnswer));
      assert.equal((await ask({ key: keyOf(shop.licenses) })).code, 'not_found');
      if (signed)
        assert.equal((await ask({ key: keyOf(0), fingerprint: 'another machine' })).code, 'not_activated');
    },
  };
}
