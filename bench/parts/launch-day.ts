import { until } from '../../test/harness/until.js';
import { type Keyonce, startKeyonce } from '../servers/keyonce.js';
import { countRows } from '../servers/postgres.js';
import { startStorefront, type Storefront } from '../servers/storefront.js';
import type { Stage } from './part.js';

export interface LaunchDay {
  keyonce: Keyonce;
  storefront: Storefront;
  databaseUrl: string;
  price: string;
}

/** Keyonce on a throwaway copy of the small shop, with a new price on sale. */
export async function openLaunchDay({ options, shops, cluster }: Stage, name: string): Promise<LaunchDay> {
  const databaseUrl = await cluster.scratch('launch_day', shops.small.database);
  const storefront = await startStorefront();
  const keyonce = await startKeyonce({
    name,
    storage: { databaseUrl },
    env: storefront.env,
    profile: options.profile,
  });
  const price = await storefront.ask('createPrice');
  await keyonce.api.post('/v1/plans', {
    productId: shops.small.productId,
    name: 'Launch',
    prices: [price],
  });
  await until(
    async () => (await countRows(databaseUrl, `"Work" WHERE kind = 'remap' AND "dueAt" IS NOT NULL`)) === 0,
  );
  return { keyonce, storefront, databaseUrl, price };
}
