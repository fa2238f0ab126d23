import { mkdir, writeFile } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { MIGRATIONS_FOLDER, readMigrations } from '../src/platform/database/migrations.js';
import { readSchema, schemaDrift } from './schema-drift.js';

const [name, ...extra] = process.argv.slice(2);
if (name === undefined || extra.length > 0 || !/^[a-z0-9][a-z0-9_-]*$/.test(name)) {
  console.error('Usage: npm run migration -- <name>, with a lower-case name such as add_activations');
  process.exit(2);
}

const sql = await schemaDrift(await readMigrations(), await readSchema());
if (sql === undefined) {
  console.log('The migrations already match prisma/schema.prisma.');
} else {
  const timestamp = new Date().toISOString().replaceAll(/\D/g, '').slice(0, 'YYYYMMDDhhmmss'.length);
  const folder = join(MIGRATIONS_FOLDER, `${timestamp}_${name}`);
  await mkdir(folder);
  await writeFile(join(folder, 'migration.sql'), sql);
  console.log(`Wrote ${relative('.', folder)}/migration.sql. Read it before you commit it.`);
}
