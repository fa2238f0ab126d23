import { keyonceContender } from '../load/contenders.js';
import { keyRequests } from '../load/key-requests.js';
import { prewarm } from '../load/prewarm.js';
import { alternate, type Contender } from '../load/rounds.js';
import { atLeast, atMost, outcome, rateOf, ratesTable, targetsTable, whole } from '../report/tables.js';
import type { Shop } from '../seeding/shops.js';
import { startKeyonce } from '../servers/keyonce.js';
import { startStorefront } from '../servers/storefront.js';
import type { Stage } from './part.js';

const MOST_MEGABYTES = 400;
/** "The same memory", give or take the garbage collector's timing. */
const SAME_MEMORY = 1.1;

export async function million({ options, shops, cluster, print }: Stage): Promise<void> {
  const { env } = await startStorefront();
  async function contender(shop: Shop): Promise<Contender> {
    const shopUrl = cluster.urlOf(shop.database);
    await prewarm(shopUrl);
    const requests = keyRequests(shop);
    const keyonce = await startKeyonce({
      name: `million-${shop.database}`,
      storage: { databaseUrl: shopUrl },
      env,
      profile: options.profile,
    });
    return keyonceContender({
      name: `Keyonce, ${whole(shop.licenses)} licenses`,
      keyonce,
      shop,
      shopUrl,
      requests,
    });
  }

  const { small, large } = await alternate(
    { large: await contender(shops.large), small: await contender(shops.small) },
    options,
  );
  print(ratesTable([small, large]));
  print(
    targetsTable([
      atLeast('Validations, to those at a tenth of the size', rateOf(large) / rateOf(small), 0.8),
      atMost(
        'Peak memory, to that at a tenth of the size',
        large.peakMegabytes / small.peakMegabytes,
        SAME_MEMORY,
      ),
      [
        'Peak memory',
        `${whole(large.peakMegabytes)} MB`,
        `under ${MOST_MEGABYTES} MB`,
        outcome(large.peakMegabytes < MOST_MEGABYTES),
      ],
    ]),
  );
}
