import { echoContender, keyonceContender, peerContender } from '../load/contenders.js';
import { keyRequests } from '../load/key-requests.js';
import { prewarm } from '../load/prewarm.js';
import { alternate } from '../load/rounds.js';
import { atLeast, atMost, p99Of, rateOf, ratesTable, targetsTable, times, whole } from '../report/tables.js';
import { type Keyonce, type Launch, startKeyonce, startRedis } from '../servers/keyonce.js';
import { query } from '../servers/postgres.js';
import { startStorefront } from '../servers/storefront.js';
import type { Stage } from './part.js';

export async function validation({ options, shops, cluster, print }: Stage): Promise<void> {
  const shop = shops.small;
  const shopUrl = cluster.urlOf(shop.database);
  const seatedUrl = cluster.urlOf(shops.seated.database);
  // At these rates every machine has been seen within the hour, so the steady state does not write that down again.
  await query(
    seatedUrl,
    `UPDATE "Activation" SET "lastSeenAt" = now() WHERE "lastSeenAt" < now() - interval '30 minutes'`,
  );
  await query(seatedUrl, 'VACUUM ANALYZE "Activation"');
  await prewarm(shopUrl);
  await prewarm(seatedUrl);

  const { env } = await startStorefront();
  const start = (name: string, storage: Launch['storage']): Promise<Keyonce> =>
    startKeyonce({ name, storage, env, profile: options.profile });
  const requests = keyRequests(shop);
  const contenders = {
    echo: await echoContender(shop, requests),
    plain: await keyonceContender({
      name: 'Keyonce',
      keyonce: await start('validation', { databaseUrl: shopUrl }),
      shop,
      shopUrl,
      requests,
    }),
    peerOnRedis: await peerContender('better-auth on Redis', shop, requests, {
      DATABASE_URL: await cluster.scratch('peer_on_redis'),
      REDIS_URL: await startRedis(),
    }),
    signed: await keyonceContender({
      name: 'Keyonce, seat check and signed answer',
      keyonce: await start('validation-signed', { databaseUrl: seatedUrl }),
      shop: shops.seated,
      shopUrl: seatedUrl,
      requests: keyRequests(shops.seated, { signed: true }),
      signed: true,
    }),
    embedded: await keyonceContender({
      name: 'Keyonce, embedded database',
      keyonce: await start('validation-embedded', { dataDir: shops.embeddedDir }),
      shop,
      shopUrl,
      requests,
    }),
    peerOnPostgres: await peerContender('better-auth on PostgreSQL', shop, requests, {
      DATABASE_URL: await cluster.scratch('peer_on_postgres'),
    }),
  };
  await query(cluster.url, 'CHECKPOINT');

  const { echo, plain, signed, embedded, peerOnRedis, peerOnPostgres } = await alternate(contenders, options);
  print(`${whole(shop.licenses)} keys.`);
  print(ratesTable([echo, plain, signed, embedded, peerOnRedis, peerOnPostgres]));
  print(
    targetsTable([
      atLeast('Validations, to the peer on Redis', rateOf(plain) / rateOf(peerOnRedis), 4),
      atLeast('Validations, to the bare echo', rateOf(plain) / rateOf(echo), 0.4),
      ['Validations, to the peer on PostgreSQL', times(rateOf(plain) / rateOf(peerOnPostgres)), 'none', ''],
      atLeast(
        'With a seat check and a signature, to the peer on Redis',
        rateOf(signed) / rateOf(peerOnRedis),
        2.5,
      ),
      atMost("p99, to the peer's on Redis", p99Of(plain) / p99Of(peerOnRedis), 0.2),
      atMost(
        "p99 with a seat check and a signature, to the peer's on Redis",
        p99Of(signed) / p99Of(peerOnRedis),
        0.2,
      ),
      atLeast('On the embedded database, to the peer on Redis', rateOf(embedded) / rateOf(peerOnRedis), 2),
    ]),
  );
}
