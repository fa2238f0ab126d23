import pg from 'pg';
import { type Column, FINGERPRINT, type Original, type Originals, type Table } from './originals.js';

const OUR_ID = /^[a-z]+_[0-9a-f]{32}$/;
const STRIPE_ID = /(?<![A-Za-z0-9])(?:cs_live|cus|sub|si|in|il|inpay|pi|ch|li|evt)_[A-Za-z0-9]{8,}/g;
const REQUEST_ID = /req_[0-9a-f]{32}/g;
const STAMP_LENGTH = 12;

const OWN_VALUES: Record<string, string> = {
  'LicenseKey.hash': 'k.hash',
  'LicenseKey.tailHash': 'k.tail',
  'LicenseKey.ciphertext': 'k.ciphertext',
  // A real body is stored out of line, where no measured query reads it, and would add gigabytes.
  'PaymentEvent.body': `''::bytea`,
};

/** What comes before and after the time in one of our ids. */
export function aroundStamp(id: string): [string, string] {
  const start = id.indexOf('_') + 1;
  return [id.slice(0, start), id.slice(start + STAMP_LENGTH)];
}

/**
 * Copies the originals' rows of one table for every buyer, oldest first, with the buyer's own ids, name and date.
 * Dates inside JSON stay, so a subscription is paid up as if it had been renewed.
 */
export function cloneSql(table: Table, { purchases, columns }: Originals): string {
  const list = columns.get(table) ?? [];
  const selects = purchases.flatMap((original) => {
    const swaps = swapsFor(original);
    return (original.rows.get(table) ?? []).map((row) => {
      const values = list.map(
        (column) =>
          OWN_VALUES[`${table}.${column.name}`] ?? valueSql(column, row[column.name] ?? null, swaps),
      );
      return `SELECT ${values.join()} WHERE b.n % 10 IN (${original.lastDigits.join()})`;
    });
  });
  return `INSERT INTO "${table}" (${list.map(({ name }) => `"${name}"`).join()})
    SELECT clone.* FROM seed_buyer b ${table === 'LicenseKey' ? 'JOIN seed_key k USING (n)' : ''},
    LATERAL (${selects.join(' UNION ALL ')} OFFSET 0) AS clone`;
}

/** Each text that belongs to this purchase alone, and the SQL for a clone's. */
function swapsFor({ email, name, rows }: Original): Map<string, string> {
  const swaps = new Map([
    [email, 'b.email'],
    [name, 'b.name'],
    [FINGERPRINT, 'b.fingerprint'],
  ]);
  const all = [...rows.values()].flat();
  const requestIds = JSON.stringify(all).match(REQUEST_ID) ?? [];
  for (const id of [...all.map((row) => row.id), ...requestIds]) {
    if (!id || !OUR_ID.test(id)) continue;
    const [before, after] = aroundStamp(id);
    swaps.set(id, `'${before}' || b.stamp || '${after}'`);
    // A Message-ID may hold an id without its prefix.
    swaps.set(id.slice(before.length), `b.stamp || '${after}'`);
  }
  for (const id of JSON.stringify(all).match(STRIPE_ID) ?? []) {
    const prefix = id.slice(0, id.lastIndexOf('_') + 1);
    if (!swaps.has(id)) swaps.set(id, `'${prefix}' || left(b.digest, 22) || '${swaps.size}'`);
  }
  return swaps;
}

function valueSql({ name, type }: Column, value: string | null, swaps: Map<string, string>): string {
  if (value === null) return `NULL::${type}`;
  if (type.startsWith('timestamp') && name !== 'dueAt') return 'b.at';
  const anySwap = new RegExp(`(${[...swaps.keys()].map((text) => text.replaceAll('.', '\\.')).join('|')})`);
  const pieces = value.split(anySwap).map((piece) => swaps.get(piece) ?? pg.escapeLiteral(piece));
  const text = pieces.length === 1 ? pieces.join() : `concat(${pieces.join().replaceAll(' || ', ',')})`;
  return `${text}::${type}`;
}
