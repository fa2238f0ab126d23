import { fingerprintOf, keyOf } from '../seeding/buyers.js';
import type { Shop } from '../seeding/shops.js';
import { postHead, type Requests, writeRequests } from './wrk.js';

export const VALIDATE = '/v1/licenses/validate';

/** What buyer `n`'s app asks. A fingerprint asks for the seat check, and a nonce for a signature. */
export function questionOf(
  n: number,
  signed: boolean,
): { key: string; fingerprint?: string; nonce?: string } {
  const key = keyOf(n);
  return signed ? { key, fingerprint: fingerprintOf(n), nonce: String(n).padStart(22, '0') } : { key };
}

/** A validation of every key in the shop. */
export function keyRequests({ licenses, productId }: Shop, { signed = false } = {}): Requests {
  const records = Array.from({ length: licenses }, (_, n) =>
    JSON.stringify(questionOf(n, signed)).slice(0, -1),
  );
  const tail = `,"productId":"${productId}"}`;
  return writeRequests(
    `${postHead(VALIDATE, records[0]!.length + tail.length)}\r\n`,
    records,
    tail,
    'random',
  );
}
