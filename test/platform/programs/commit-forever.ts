import { openPostgres } from '../../../src/platform/database/postgres.js';

// Opens the embedded database in the given folder and prints each row's id once it is committed.

const { pool } = await openPostgres({ dataDir: process.argv[2]!, onError: console.error });
await pool.query('CREATE TABLE IF NOT EXISTS tally (id serial PRIMARY KEY)');
for (;;) {
  const { rows } = await pool.query<{ id: number }>('INSERT INTO tally DEFAULT VALUES RETURNING id');
  console.log(`committed ${rows[0]!.id};`);
}
