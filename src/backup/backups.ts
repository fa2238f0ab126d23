import { randomBytes } from 'node:crypto';
import type { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import type pg from 'pg';
import { Clock, iso } from '../platform/clock.js';
import { Database } from '../platform/database/database.js';
import { appliedNames, readMigrations } from '../platform/database/migrations.js';
import { Log } from '../platform/log.js';
import { versionsInUse } from '../platform/secrets/sealed-columns.js';
import { VERSION } from '../platform/version.js';
import { type Batch, type Header, type Heading, writeBackup } from './backup-file.js';
import { quoted, tablesOf } from './schema.js';

const ROWS_AT_ONCE = 250;
const AS_TEXT = { getTypeParser: () => (text: string) => text } as pg.CustomTypesConfig;

type Cursor = Heading & { name: string };

/** Copies the database as it stood at one moment, through a cursor for each table. */
@Injectable()
export class Backups {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  /** The caller reads the stream to its end or destroys it. */
  async take(): Promise<Readable> {
    const client = await this.database.postgres.pool.connect();
    const cursors: Cursor[] = [];
    // Closing the connection ends its transaction. Held cursors belong to the embedded session, which lives on.
    const finish = async (held: Cursor[]): Promise<void> => {
      try {
        for (const { name } of held) await client.query(`CLOSE ${name}`);
      } catch (error) {
        this.log.warn('a backup left a cursor open', { error });
      }
      client.release(true);
    };
    const header = await this.open(client, cursors).catch(async (error: unknown) => {
      await finish([]);
      throw error;
    });
    return writeBackup(header, read(client, cursors))
      .once('error', (error) => this.log.warn('a backup was cut short', { error }))
      .once('close', () => void finish(this.database.postgres.embedded ? cursors : []));
  }

  /**
   * On the embedded database an open transaction stops every other query. There the cursors are held:
   * the commit copies their rows to temporary files at full speed, and the slow part shares the session.
   */
  private async open(client: pg.PoolClient, cursors: Cursor[]): Promise<Header> {
    const held = this.database.postgres.embedded;
    const migrations = await readMigrations();
    const prefix = `backup_${randomBytes(6).toString('hex')}`;
    await client.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL DateStyle = ISO');
    const header = {
      program: VERSION,
      takenAt: iso(this.clock.now()),
      migrations: await appliedNames(client),
      masterKeyVersions: await versionsInUse(client),
    };
    for (const { name: table, types } of await tablesOf(client, migrations)) {
      const cursor = { name: `${prefix}_${cursors.length}`, table, columns: Object.keys(types) };
      await client.query(
        `DECLARE ${cursor.name} NO SCROLL CURSOR ${held ? 'WITH' : 'WITHOUT'} HOLD
         FOR SELECT ${cursor.columns.map(quoted).join()} FROM ${quoted(table)}`,
      );
      cursors.push(cursor);
    }
    if (held) await client.query('COMMIT');
    return header;
  }
}

async function* read(client: pg.PoolClient, cursors: Cursor[]): AsyncGenerator<Batch> {
  for (const { name, table, columns } of cursors) {
    const fetch = { text: `FETCH ${ROWS_AT_ONCE} FROM ${name}`, rowMode: 'array', types: AS_TEXT } as const;
    for (let more = true; more;) {
      const { rows } = await client.query(fetch);
      more = rows.length === ROWS_AT_ONCE;
      yield { table, columns, rows: rows.map((row) => JSON.stringify(row)) };
    }
  }
}
