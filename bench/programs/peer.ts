import { hash, randomBytes } from 'node:crypto';
import { Redis } from 'ioredis';
import pg from 'pg';
import { keyOf } from '../seeding/buyers.js';
import { serveJson } from './json-server.js';

interface Original {
  id: string;
  key: string;
  referenceId: string;
}

const BATCH = 5000;
const { DATABASE_URL, REDIS_URL, KEYS } = process.env;

// By a name that the compiler cannot follow: the project must check without the peer installed.
const load = (name: string): Promise<any> => import(name);
const { betterAuth } = await load('better-auth');
const { getMigrations } = await load('better-auth/db/migration');
const { apiKey } = await load('@better-auth/api-key');

const pool = new pg.Pool({ connectionString: DATABASE_URL, max: 20, idleTimeoutMillis: 0 });
const redis = REDIS_URL ? new Redis(REDIS_URL) : undefined;

// Everything that could slow it is off, and its writes are put off until after the answer.
const options = {
  baseURL: `http://127.0.0.1:${process.env.PORT}`,
  secret: randomBytes(32).toString('hex'),
  database: pool,
  logger: { disabled: true },
  telemetry: { enabled: false },
  rateLimit: { enabled: false },
  secondaryStorage: redis && {
    get: (key: string) => redis.get(key),
    set: (key: string, value: string, ttl?: number) =>
      ttl ? redis.set(key, value, 'EX', ttl) : redis.set(key, value),
    delete: (key: string) => redis.del(key),
  },
  plugins: [
    apiKey({
      storage: redis ? 'secondary-storage' : 'database',
      rateLimit: { enabled: false },
      deferUpdates: true,
      defaultKeyLength: keyOf(0).length,
    }),
  ],
};
await (await getMigrations(options)).runMigrations();
const auth = betterAuth(options);

const stored = (key: string): string => hash('sha256', key, 'base64url');

/** One owner for each key: with a shared owner it builds a backlog, and the comparison is unfair. */
function cloneOf(n: number): Original {
  return { id: hash('md5', `key ${n}`), key: stored(keyOf(n)), referenceId: `owner-${n}` };
}

async function cloneInRedis(
  store: Redis,
  entries: string[],
  original: Original,
  clones: Original[],
): Promise<void> {
  const renamed = clones.flatMap((clone) =>
    entries.map((text) =>
      text
        .replaceAll(original.id, clone.id)
        .replaceAll(original.key, clone.key)
        .replaceAll(original.referenceId, clone.referenceId),
    ),
  );
  await store.mset(renamed);
}

async function cloneInPostgres(original: Original, clones: Original[]): Promise<void> {
  await pool.query(
    `INSERT INTO apikey SELECT clone.* FROM apikey, jsonb_array_elements($2) AS changes,
       jsonb_populate_record(apikey, changes) AS clone WHERE apikey.id = $1`,
    [original.id, JSON.stringify(clones)],
  );
}

/** Makes one key through its API, and clones whatever that stored. */
async function seed(count: number): Promise<void> {
  const { internalAdapter } = await auth.$context;
  const owner = await internalAdapter.createUser({ email: 'owner@example.com', name: 'Owner' });
  const made = await auth.api.createApiKey({ body: { userId: owner.id } });
  const original = { id: made.id, key: stored(made.key), referenceId: owner.id };
  const entries: string[] = [];
  for (const name of (await redis?.keys('*')) ?? []) entries.push(name, (await redis?.get(name)) ?? '');
  for (let from = 0; from < count; from += BATCH) {
    const clones = Array.from({ length: Math.min(BATCH, count - from) }, (_, n) => cloneOf(from + n));
    await (redis ? cloneInRedis(redis, entries, original, clones) : cloneInPostgres(original, clones));
  }
  await pool.query('VACUUM ANALYZE');
}

await seed(Number(KEYS));
serveJson(({ key }: { key: string }) => auth.api.verifyApiKey({ body: { key } }));
