import type pg from 'pg';

/** A transaction on a bare connection, for work on the schema, which Prisma cannot do. */
export async function inTransaction<T>(client: pg.ClientBase, run: () => Promise<T>): Promise<T> {
  await client.query('BEGIN');
  try {
    const result = await run();
    await client.query('COMMIT');
    return result;
  } catch (error) {
    // This fails only on a lost connection, and the first error says more.
    await client.query('ROLLBACK').catch(() => undefined);
    throw error;
  }
}
