import { join } from 'node:path';
import { PGlite } from '@electric-sql/pglite';
import { pg_trgm } from '@electric-sql/pglite/contrib/pg_trgm';
import { startKeyonce } from '../servers/keyonce.js';
import { query } from '../servers/postgres.js';
import { withTeardown } from '../teardown.js';

/** What a validation reads. */
const TABLES = [
  'Account',
  'Connection',
  'Product',
  'Plan',
  'SigningKey',
  'License',
  'LicenseKey',
  'Activation',
];
const ROWS_AT_ONCE = 5000;

/** Has Keyonce make an embedded database, then copies a shop's licenses into it. */
export async function fillEmbedded(dataDir: string, shopUrl: string): Promise<void> {
  await withTeardown(() => startKeyonce({ name: 'seeding-embedded', storage: { dataDir }, env: {} }));
  const embedded = await PGlite.create(join(dataDir, 'postgres'), { extensions: { pg_trgm } });
  try {
    await embedded.exec(
      'SET search_path = public; SET session_replication_role = replica; TRUNCATE "Account" CASCADE',
    );
    for (const table of TABLES) {
      const rows = await query<{ text: string }>(
        shopUrl,
        `SELECT t::text AS text FROM "${table}" t ORDER BY id`,
      );
      for (let from = 0; from < rows.length; from += ROWS_AT_ONCE) {
        const lines = rows.slice(from, from + ROWS_AT_ONCE).map(({ text }) => text);
        await embedded.query(
          `INSERT INTO "${table}" SELECT * FROM unnest(string_to_array($1, E'\\n')::"${table}"[])`,
          [lines.join('\n')],
        );
      }
    }
    await embedded.exec('VACUUM (FREEZE, ANALYZE)');
  } finally {
    await embedded.close();
  }
}
