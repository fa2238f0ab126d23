import { createHmac } from 'node:crypto';
import { canonicalKey } from '../../src/keys/key-format.js';
import { deriveKey, Vault } from '../../src/platform/secrets/vault.js';
import { MASTER_KEY } from '../servers/keyonce.js';
import { query } from '../servers/postgres.js';
import { buyersSql, type Calendar, calendarFor, keyOf, stampOf } from './buyers.js';
import { aroundStamp, cloneSql } from './clone-sql.js';
import { type Originals, type Table, TABLES } from './originals.js';

const KEYS_AT_ONCE = 20_000;
const LANES = 2;

/** Replaces the originals in a copy of their database with `count` clones. */
export async function fillShop(url: string, originals: Originals, count: number): Promise<void> {
  const calendar = calendarFor(count);
  await query(url, `TRUNCATE ${TABLES.map((table) => `"${table}"`).join()} CASCADE`);
  await query(url, buyersSql(count, calendar));
  const waiting = [...TABLES];
  const work = async (): Promise<void> => {
    for (let table = waiting.shift(); table; table = waiting.shift()) {
      if (table === 'LicenseKey') await sealKeys(url, originals, count, calendar);
      await fillTable(url, table, originals);
    }
  };
  await Promise.all(Array.from({ length: LANES }, work));
  await query(url, 'DROP TABLE seed_buyer, seed_key');
  await query(url, 'VACUUM (FREEZE, ANALYZE)');
}

async function fillTable(url: string, table: Table, originals: Originals): Promise<void> {
  const indexes = await query<{ name: string; definition: string }>(
    url,
    `SELECT indexrelid::regclass::text AS name, pg_get_indexdef(indexrelid) AS definition FROM pg_index
     WHERE indrelid = $1::regclass AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid)`,
    [`"${table}"`],
  );
  const statements = [
    // Skips the foreign keys' checks, so that tables can be filled in any order.
    'SET session_replication_role = replica',
    ...indexes.map(({ name }) => `DROP INDEX ${name}`),
    cloneSql(table, originals),
    ...indexes.map(({ definition }) => definition),
  ];
  await query(url, statements.join(';\n'));
}

/** Makes `seed_key`: each buyer's key, hashed and sealed as `Keys` does it. */
async function sealKeys(
  url: string,
  { purchases }: Originals,
  count: number,
  calendar: Calendar,
): Promise<void> {
  const vault = new Vault(MASTER_KEY);
  const account = (await query<{ id: string; secret: string }>(url, 'SELECT id, secret FROM "Account"'))[0]!;
  const lookupSecret = deriveKey(Buffer.from(vault.open(account.secret, account.id), 'base64'), 'key lookup');
  const digest = (text: string): string =>
    createHmac('sha256', lookupSecret).update(text).digest('base64url');

  await query(url, 'CREATE UNLOGGED TABLE seed_key (n int, hash text, tail text, ciphertext text)');
  for (let from = 0; from < count; from += KEYS_AT_ONCE) {
    const rows = Array.from({ length: Math.min(KEYS_AT_ONCE, count - from) }, (_, offset) => {
      const n = from + offset;
      const original = purchases.find(({ lastDigits }) => lastDigits.includes(n % 10));
      const id = aroundStamp(original?.rows.get('LicenseKey')?.[0]?.id ?? '').join(stampOf(n, calendar));
      const key = keyOf(n);
      const canonical = canonicalKey(key);
      return {
        n,
        hash: digest(canonical),
        tail: digest(`tail ${canonical.slice(-5)}`),
        ciphertext: vault.seal(key, id),
      };
    });
    await query(url, 'INSERT INTO seed_key SELECT * FROM json_populate_recordset(NULL::seed_key, $1)', [
      JSON.stringify(rows),
    ]);
  }
  await query(url, 'ANALYZE seed_buyer, seed_key');
}
