import { stringify } from 'csv-stringify/sync';
import type { Shop } from '../harness/shop.js';
import { until } from '../harness/until.js';

export type Query = Record<string, string>;
export type Rows = Record<string, string | number | undefined>[];

let keys = 0;

/** A key as another service prints them, which no other test in the file uses. */
export function oldKey() {
  return `Old-${String(++keys).padStart(6, '0')}-9f3c-a7d2`;
}

export function csvOf(rows: Rows) {
  return stringify(rows, { header: true, columns: [...new Set(rows.flatMap((row) => Object.keys(row)))] });
}

export function upload(shop: Shop, file: Rows | string | Buffer, query: Query = {}) {
  const body = Array.isArray(file) ? csvOf(file) : file;
  return shop.api.call('POST', `/v1/imports?${new URLSearchParams(query)}`, body, {
    'content-type': 'text/csv',
  });
}

export function ended(shop: Shop, id: string) {
  return until(async () => {
    const run = await shop.api.get(`/v1/imports/${id}`);
    return run.finishedAt && run;
  });
}

/** Imports a file that should be accepted, and waits for its end. */
export async function imported(shop: Shop, file: Rows | string, query: Query = {}) {
  const { status, body } = await upload(shop, file, query);
  if (status !== 202) throw new Error(`The import gave ${status}: ${JSON.stringify(body)}`);
  const run = await ended(shop, body.id);
  expect(run).toMatchObject({ status: 'done', errors: [] });
  return run;
}

/** Waits for the syncs that a reconciliation or a backfill has spread out in time. */
export function caughtUp(shop: Shop) {
  return until(async () => {
    await shop.settle();
    const waiting = { kind: { in: ['sync', 'backfill'] }, dueAt: { lte: shop.clock.after(60_000) } };
    const next = await shop.database.work.findFirst({ where: waiting, orderBy: { dueAt: 'desc' } });
    if (next?.dueAt) shop.clock.advanceTo(next.dueAt);
    return !next;
  });
}

/** The verdict's code, with what the key's holder is told of the license. */
export async function seen(shop: Shop, key: string | undefined, { productId }: { productId: string }) {
  const { code, license } = await shop.use(key, productId);
  return { code, ...license };
}

/** Emails that were asked for, sent or not, apart from alerts to the seller. */
export function emailCount(shop: Shop) {
  return shop.database.operation.count({ where: { licenseId: { not: null } } });
}
