import { randomBytes } from 'node:crypto';
import { cp, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { readMigrations } from '../../src/platform/database/migrations.js';
import { openPostgres } from '../../src/platform/database/postgres.js';
import { openBullQueue } from '../../src/platform/work/bull-queue.js';
import { cachedFolder, PROJECT_ROOT } from './cached-folder.js';

export interface Backend {
  /** The settings that point Keyonce at this backend. */
  env: Record<string, string>;
  real: boolean;
  dispose(): Promise<void>;
}

const { TEST_DATABASE_URL, TEST_REDIS_URL } = process.env;

export const onRealServers: boolean = Boolean(TEST_DATABASE_URL && TEST_REDIS_URL);

/** An empty store for one app: embedded, or on the servers at TEST_DATABASE_URL and TEST_REDIS_URL. */
export async function createBackend(): Promise<Backend> {
  return TEST_DATABASE_URL && TEST_REDIS_URL
    ? createServerBackend(TEST_DATABASE_URL, TEST_REDIS_URL)
    : createEmbeddedBackend();
}

/** For tests of the embedded database itself, whichever backend the suite runs on. */
export async function createEmbeddedBackend(): Promise<Backend & { dataDir: string }> {
  const dataDir = await mkdtemp(join(tmpdir(), 'keyonce-test-'));
  await cp(join(await migratedTemplate(), 'postgres'), join(dataDir, 'postgres'), { recursive: true });
  return {
    dataDir,
    env: { DATA_DIR: dataDir },
    real: false,
    dispose: () => rm(dataDir, { recursive: true, force: true, maxRetries: 3 }),
  };
}

async function migratedTemplate(): Promise<string> {
  const versions = await Promise.all(
    ['@electric-sql/pglite', 'bullmq'].map((name) =>
      readFile(join(PROJECT_ROOT, 'node_modules', name, 'package.json'), 'utf8'),
    ),
  );
  return cachedFolder('database', [await readMigrations(), versions], async (dataDir) => {
    const postgres = await openPostgres({ dataDir, onError: console.error });
    const queue = await openBullQueue({ postgres, prefix: 'template', onError: console.error });
    await queue.close();
    await postgres.close();
  });
}

/** Redis is shared between backends: each app keeps its jobs under a prefix of its own. */
async function createServerBackend(adminUrl: string, redisUrl: string): Promise<Backend> {
  const dataDir = await mkdtemp(join(tmpdir(), 'keyonce-test-'));
  const name = `keyonce_test_${randomBytes(8).toString('hex')}`;
  await administer(adminUrl, `CREATE DATABASE ${name}`);
  const databaseUrl = new URL(adminUrl);
  databaseUrl.pathname = name;
  return {
    env: { DATABASE_URL: databaseUrl.href, REDIS_URL: redisUrl, DATA_DIR: dataDir },
    real: true,
    async dispose() {
      await administer(adminUrl, `DROP DATABASE IF EXISTS ${name} WITH (FORCE)`);
      await rm(dataDir, { recursive: true, force: true });
    },
  };
}

async function administer(url: string, sql: string): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    await client.query(sql);
  } finally {
    await client.end();
  }
}
