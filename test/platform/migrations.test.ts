import { readSchema, schemaDrift } from '../../scripts/schema-drift.js';
import { readMigrations } from '../../src/platform/database/migrations.js';

test('the migrations match schema.prisma', async () => {
  // When this fails, `npm run migration -- <name>` writes what is missing.
  expect(await schemaDrift(await readMigrations(), await readSchema())).toBeUndefined();
});

describe('the drift check', () => {
  const schema = `
    datasource db {
      provider = "postgresql"
    }
    model Seat {
      id    Int    @id
      email String
    }`;
  const table = { name: 'seats', sql: 'CREATE TABLE "Seat" (id integer PRIMARY KEY, email text NOT NULL)' };

  test('finds a column that the migrations lack, and an index that the schema lacks', async () => {
    const index = { name: 'index', sql: 'CREATE INDEX by_email ON "Seat" (email)' };

    const drift = await schemaDrift([table, index], schema.replace('email String', '$&\n label String?'));

    expect(drift).toMatch(/ADD COLUMN\s+"label"/);
    expect(drift).toMatch(/DROP INDEX.*by_email/);
  });

  test('allows checks, partial indexes and expression indexes, which the schema cannot describe', async () => {
    const byHand = {
      name: 'by_hand',
      sql: `ALTER TABLE "Seat" ADD CONSTRAINT positive CHECK (id > 0);
            CREATE UNIQUE INDEX partial_unique ON "Seat" (email) WHERE id > 10;
            CREATE INDEX partial ON "Seat" (email) WHERE id > 20;
            CREATE INDEX any_case ON "Seat" (lower(email));
            CREATE INDEX mixed ON "Seat" (id, lower(email));`,
    };

    expect(await schemaDrift([table, byHand], schema)).toBeUndefined();
  });
});
