import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BENCH, CACHE, ROOT } from '../folders.js';
import { Cluster, SEEDING } from '../servers/postgres.js';
import { withTeardown } from '../teardown.js';
import { fillEmbedded } from './fill-embedded.js';
import { fillShop } from './fill-shop.js';
import { makeOriginals } from './originals.js';

const SEATS = 3;

export interface Shop {
  database: string;
  licenses: number;
  productId: string;
}

export interface Shops {
  /** Holds the cluster. */
  folder: string;
  small: Shop;
  /** As large, on a plan with a limit of seats, so that a key is valid only with its machine's fingerprint. */
  seated: Shop;
  /** Ten times the small one. Its database exists only if it was asked for. */
  large: Shop;
  /** The small one's licenses, in an embedded database. */
  embeddedDir: string;
}

/** Seeds what the cache lacks. A shop counts as seeded once its file is written, so an interrupted one is redone. */
export async function seedShops(
  scale: number,
  wanted: Record<'seated' | 'large' | 'embedded', boolean>,
): Promise<Shops> {
  const licenses = Math.round(100_000 * scale);
  const folder = cacheFolder(licenses);
  const embeddedDir = join(folder, 'embedded');
  const marker = (name: string): string => join(folder, `${name}.seeded`);
  const sizes = { small: licenses, seated: licenses, large: 10 * licenses };
  const missing = (['small', 'seated', 'embedded', 'large'] as const).filter(
    (name) => (name === 'small' || wanted[name]) && !existsSync(marker(name)),
  );

  if (missing.length > 0) {
    await withTeardown(async () => {
      const cluster = await Cluster.start(folder, SEEDING);
      for (const name of missing) {
        const began = performance.now();
        console.error(`Seeding the ${name} shop in ${folder}`);
        if (name === 'embedded') {
          rmSync(embeddedDir, { recursive: true, force: true });
          await fillEmbedded(embeddedDir, cluster.urlOf('small'));
          writeFileSync(marker(name), '');
        } else {
          const url = await cluster.create(name);
          const originals = await withTeardown(() =>
            makeOriginals(url, name === 'seated' ? SEATS : undefined),
          );
          await fillShop(url, originals, sizes[name]);
          writeFileSync(marker(name), originals.productId);
        }
        console.error(`Seeded in ${Math.round((performance.now() - began) / 1000)} s`);
      }
    });
    // Seeding ran without fsync. The kernel must not write it out during a round.
    execFileSync('sync', ['--file-system', folder]);
  }

  const shop = (name: keyof typeof sizes): Shop => ({
    database: name,
    licenses: sizes[name],
    productId: existsSync(marker(name)) ? readFileSync(marker(name), 'utf8') : '',
  });
  return { folder, embeddedDir, small: shop('small'), seated: shop('seated'), large: shop('large') };
}

/** Named for the size, the migrations and the seeding code. An outdated one of that size is gigabytes, and goes. */
function cacheFolder(licenses: number): string {
  const recipe = createHash('sha256');
  for (const source of [join(ROOT, 'prisma', 'migrations'), join(BENCH, 'seeding')]) {
    const files = readdirSync(source, { recursive: true, encoding: 'utf8' }).filter((file) =>
      /\.(sql|ts)$/.test(file),
    );
    for (const file of files.toSorted()) recipe.update(readFileSync(join(source, file)));
  }
  const name = `${licenses}-${recipe.digest('hex').slice(0, 10)}`;
  for (const other of readdirSync(CACHE)) {
    const inUse = existsSync(join(CACHE, other, 'cluster', 'postmaster.pid'));
    if (other.startsWith(`${licenses}-`) && other !== name && !inUse)
      rmSync(join(CACHE, other), { recursive: true });
  }
  mkdirSync(join(CACHE, name), { recursive: true });
  return join(CACHE, name);
}
