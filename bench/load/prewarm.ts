import { query } from '../servers/postgres.js';

/** Reads what a validation needs into PostgreSQL's buffers. A short warm-up would touch only part of a large shop. */
export async function prewarm(shopUrl: string): Promise<void> {
  await query(shopUrl, 'CREATE EXTENSION IF NOT EXISTS pg_prewarm');
  await query(
    shopUrl,
    `WITH tables(id) AS (VALUES ('"License"'::regclass), ('"LicenseKey"'::regclass))
     SELECT pg_prewarm(id) FROM (
       SELECT id FROM tables
       UNION ALL SELECT indexrelid FROM pg_index JOIN tables ON id = indrelid WHERE indisunique) AS relations`,
  );
}
