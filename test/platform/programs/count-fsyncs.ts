import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { openPostgres } from '../../../src/platform/database/postgres.js';

// Prints how many times ten commits to the embedded database flushed a file, and ends by itself.

const postgres = await openPostgres({ dataDir: process.argv[2]!, onError: console.error });
await postgres.pool.query('CREATE TABLE tally (id serial PRIMARY KEY)');

let flushes = 0;
const { fsyncSync } = fs;
fs.fsyncSync = (descriptor) => {
  flushes++;
  fsyncSync(descriptor);
};
syncBuiltinESMExports();

for (let commit = 0; commit < 10; commit++) await postgres.pool.query('INSERT INTO tally DEFAULT VALUES');
console.log(String(flushes));
await postgres.close();
