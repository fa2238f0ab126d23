import type { Shop } from '../harness/shop.js';
import { until } from '../harness/until.js';

/** Waits for a run and its syncs. They are spread out in time, so the clock is helped along. */
export async function finished(shop: Shop, id: string) {
  await until(async () => (await shop.api.get(`/v1/reconciliations/${id}`)).finishedAt, { timeout: 120_000 });
  await shop.settle();
  const { nextSyncAt } = await shop.database.reconciliation.findUniqueOrThrow({ where: { id } });
  if (nextSyncAt) await shop.pass(nextSyncAt);
  const report = await shop.api.get(`/v1/reconciliations/${id}`);
  return { ...report, found: await shop.api.list(`/v1/reconciliations/${id}/differences`) };
}

export async function reconcile(shop: Shop, body?: { dryRun: boolean }) {
  return finished(shop, (await shop.api.post('/v1/reconciliations', body)).id);
}

/** Makes Stripe's objects as if some time ago. Being synchronous, the server never sees the clock go back. */
export function ago<T>(shop: Shop, time: number, act: () => T): T {
  shop.clock.advance(-time);
  try {
    return act();
  } finally {
    shop.clock.advance(time);
  }
}
