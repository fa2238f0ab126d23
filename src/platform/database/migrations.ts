import { createHash, randomUUID } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type pg from 'pg';
import { failureReason } from '../failure-reason.js';
import { StartError } from '../start-error.js';
import { inTransaction } from './in-transaction.js';

export interface Migration {
  name: string;
  sql: string;
}

export const MIGRATIONS_FOLDER = fileURLToPath(new URL('../../../prisma/migrations', import.meta.url));

/** The lock and the table of `prisma migrate`, so that it and we can share a database. */
const PRISMA_ADVISORY_LOCK = 72707369;
const CREATE_LEDGER = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id varchar(36) PRIMARY KEY,
    checksum varchar(64) NOT NULL,
    finished_at timestamptz,
    migration_name varchar(255) NOT NULL,
    logs text,
    rolled_back_at timestamptz,
    started_at timestamptz NOT NULL DEFAULT now(),
    applied_steps_count integer NOT NULL DEFAULT 0
  )`;

/** Oldest first. */
export async function readMigrations(folder: string = MIGRATIONS_FOLDER): Promise<Migration[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return Promise.all(
    names.sort().map(async (name) => ({
      name,
      sql: await readFile(join(folder, name, 'migration.sql'), 'utf8'),
    })),
  );
}

/** The setting that names a database in errors. */
export type DatabaseSetting = 'DATABASE_URL' | 'DATA_DIR';

/** Applies those not yet applied. */
export function applyMigrations(
  client: pg.ClientBase,
  migrations: Migration[],
  setting: DatabaseSetting,
): Promise<void> {
  return withSchemaLock(client, async () => {
    const applied = await checkLedger(client, migrations, setting);
    for (const migration of migrations) {
      if (applied.includes(migration.name)) continue;
      await applyOne(client, migration).catch((error: unknown) => {
        throw new StartError(
          `The migration ${migration.name} failed on the database at ${setting}, and was undone: ${failureReason(error)}`,
        );
      });
    }
  });
}

/** Nodes that start together take turns, and one that starts during a restore waits for it. It can be nested. */
export async function withSchemaLock(client: pg.ClientBase, run: () => Promise<void>): Promise<void> {
  await client.query('SELECT pg_advisory_lock($1)', [PRISMA_ADVISORY_LOCK]);
  try {
    await run();
  } finally {
    // This fails only on a lost connection, which has freed the lock already.
    await client.query('SELECT pg_advisory_unlock($1)', [PRISMA_ADVISORY_LOCK]).catch(() => undefined);
  }
}

/** The names of the migrations applied so far. Refuses a database that a newer program has migrated. */
export async function checkLedger(
  client: pg.ClientBase,
  migrations: Migration[],
  setting: DatabaseSetting,
): Promise<string[]> {
  await client.query(CREATE_LEDGER);
  const applied = await appliedNames(client);
  const unknown = firstUnknown(applied, migrations);
  if (unknown === undefined) return applied;
  throw new StartError(
    `The database at ${setting} has the migration ${unknown}, which this version of Keyonce does not know. ` +
      `Upgrade Keyonce, or point ${setting} at another database.`,
  );
}

export function firstUnknown(names: string[], migrations: Migration[]): string | undefined {
  return names.find((name) => !migrations.some((migration) => migration.name === name));
}

export async function appliedNames(client: pg.ClientBase): Promise<string[]> {
  const { rows } = await client.query<{ migration_name: string }>(
    'SELECT migration_name FROM _prisma_migrations WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL ORDER BY 1',
  );
  return rows.map((row) => row.migration_name);
}

function applyOne(client: pg.ClientBase, { name, sql }: Migration): Promise<void> {
  return inTransaction(client, async () => {
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, clock_timestamp(), 1)`,
      [randomUUID(), createHash('sha256').update(sql).digest('hex'), name],
    );
  });
}
