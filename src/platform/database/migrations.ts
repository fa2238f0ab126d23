import { createHash, randomUUID } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type pg from 'pg';
import { failureReason } from '../failure-reason.js';
import { StartError } from '../start-error.js';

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

/** Applies those not yet applied. Nodes that start together take turns. `setting` names the database in errors. */
export async function applyMigrations(
  client: pg.ClientBase,
  migrations: Migration[],
  setting: 'DATABASE_URL' | 'DATA_DIR',
): Promise<void> {
  await client.query('SELECT pg_advisory_lock($1)', [PRISMA_ADVISORY_LOCK]);
  try {
    await client.query(CREATE_LEDGER);
    const applied = await appliedNames(client);
    const unknown = applied.find((name) => !migrations.some((migration) => migration.name === name));
    if (unknown !== undefined) {
      throw new StartError(
        `The database at ${setting} has the migration ${unknown}, which this version of Keyonce does not know. ` +
          `Upgrade Keyonce, or point ${setting} at another database.`,
      );
    }
    for (const migration of migrations) {
      if (applied.includes(migration.name)) continue;
      await applyOne(client, migration).catch((error: unknown) => {
        throw new StartError(
          `The migration ${migration.name} failed on the database at ${setting}, and was undone: ${failureReason(error)}`,
        );
      });
    }
  } finally {
    // This fails only on a lost connection, which has freed the lock already.
    await client.query('SELECT pg_advisory_unlock($1)', [PRISMA_ADVISORY_LOCK]).catch(() => undefined);
  }
}

async function appliedNames(client: pg.ClientBase): Promise<string[]> {
  const { rows } = await client.query<{ migration_name: string }>(
    'SELECT migration_name FROM _prisma_migrations WHERE finished_at IS NOT NULL AND rolled_back_at IS NULL',
  );
  return rows.map((row) => row.migration_name);
}

async function applyOne(client: pg.ClientBase, { name, sql }: Migration): Promise<void> {
  await client.query('BEGIN');
  try {
    await client.query(sql);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, clock_timestamp(), 1)`,
      [randomUUID(), createHash('sha256').update(sql).digest('hex'), name],
    );
    await client.query('COMMIT');
  } catch (error) {
    await client.query('ROLLBACK');
    throw error;
  }
}
