import pg from 'pg';
import { startOwnPostgres } from '../../test/harness/own-servers.js';
import { stopLater } from '../teardown.js';

/** All that differs from PostgreSQL's defaults while measuring, beside the C locale and 300 connections. */
export const MEASURING = ['fsync=on', 'shared_buffers=2GB', 'max_wal_size=4GB', 'timezone=UTC'];

export const SEEDING = [
  'fsync=off',
  'full_page_writes=off',
  'wal_level=minimal',
  'max_wal_senders=0',
  'max_wal_size=4GB',
  'shared_buffers=512MB',
  'maintenance_work_mem=1GB',
  'max_parallel_maintenance_workers=0',
  'autovacuum=off',
  'jit=off',
  'timezone=UTC',
];

export async function query<Row extends object>(
  url: string,
  sql: string,
  values?: unknown[],
): Promise<Row[]> {
  const client = new pg.Client(url);
  client.on('error', () => undefined); // The query rejects too.
  await client.connect();
  try {
    return (await client.query<Row>(sql, values)).rows;
  } finally {
    await client.end();
  }
}

/** `from` is whatever follows FROM. */
export async function countRows(url: string, from: string, values?: unknown[]): Promise<number> {
  const [row] = await query<{ count: string }>(url, `SELECT count(*) FROM ${from}`, values);
  return Number(row?.count);
}

/** A private PostgreSQL whose files outlive the run. */
export class Cluster {
  private constructor(readonly url: string) {}

  static async start(folder: string, settings: string[]): Promise<Cluster> {
    const server = await startOwnPostgres({ keepIn: folder, settings });
    stopLater(() => server.dispose());
    return new Cluster(server.url);
  }

  urlOf(database: string): string {
    return new URL(`/${database}`, this.url).href;
  }

  /** Replaces any database of that name, and returns its URL. */
  async create(database: string, copyOf = 'template0'): Promise<string> {
    await this.drop(database);
    await query(this.url, `CREATE DATABASE ${database} TEMPLATE ${copyOf} STRATEGY FILE_COPY`);
    return this.urlOf(database);
  }

  /** A database that is gone after this part, so that its vacuuming cannot slow the next. */
  scratch(database: string, copyOf?: string): Promise<string> {
    stopLater(() => this.drop(database));
    return this.create(database, copyOf);
  }

  private async drop(database: string): Promise<void> {
    await query(this.url, `DROP DATABASE IF EXISTS ${database} WITH (FORCE)`);
  }
}
