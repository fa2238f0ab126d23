import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Backups } from '../../src/backup/backups.js';
import { restore } from '../../src/backup/restore.js';
import { dropSchema, tablesOf, withoutConstraints } from '../../src/backup/schema.js';
import { Config } from '../../src/platform/config/config.js';
import { applyMigrations, readMigrations } from '../../src/platform/database/migrations.js';
import { Relay } from '../../src/platform/work/relay.js';
import { Workers } from '../../src/platform/work/workers.js';
import { createBackend } from '../harness/backend.js';
import { useShop } from '../harness/shop.js';
import {
  expectKeysWork,
  fill,
  type Filled,
  readTables,
  settleFully,
  type Tables,
  WITH_RECEIVER,
} from './filled-shop.js';

// Today's program fills a shop, and its rows are put into each earlier schema, less the tables and columns
// that it lacks. So a migration that only adds needs nothing here.

const omit = (row: object, fields: string) =>
  Object.fromEntries(Object.entries(row).filter(([name]) => !fields.split(' ').includes(name)));

function mapPhases(tables: Tables, change: (phase: any) => object): Tables {
  return {
    ...tables,
    License: tables.License!.map((row) => ({ ...row, timeline: row.timeline.map(change) })),
  };
}

function withoutLicense(tables: Tables, id: string): Tables {
  const isAnothers = (row: object) => !JSON.stringify(row).includes(id);
  return Object.fromEntries(Object.entries(tables).map(([name, rows]) => [name, rows.filter(isAnothers)]));
}

type Changes = Record<string, (tables: Tables) => Tables>;

/** For a migration that changes rows, or allows new ones: how they were before it. */
const BEFORE: Changes = {
  seats_and_terms(tables) {
    const added =
      'term vouchedUntil endsAt updatesUntil fallbackUntil leaseSeconds offlineDays entitlements renewable resumable';
    return mapPhases(withoutLicense(tables, tables.Trial![0]!.licenseId), (phase) => omit(phase, added));
  },
  moving_in_and_out: (tables) => withoutLicense(tables, tables.Grant!.find((row) => row.imported)!.licenseId),
};

/** Where a migration leaves a row other than today's program would write it. */
const AFTER: Changes = {
  // Offline answers gain the days of grace at the subscription's next sync.
  seats_and_terms: (tables) => mapPhases(tables, (phase) => ({ ...phase, vouchedUntil: phase.paidThrough })),
};
const CHANGES_ROWS = /^\s*(UPDATE|INSERT|DELETE)\b|\b(RENAME|DROP COLUMN|DROP TABLE|SET DATA TYPE)\b/m;

const migrations = await readMigrations();
const names = migrations.map(({ name }) => name.replace(/^\d+_/, ''));
const shop = useShop(WITH_RECEIVER);
// With Stripe's settings, each start would seal its secrets afresh.
const NO_STRIPE = { ...WITH_RECEIVER, STRIPE_SECRET_KEY: undefined, STRIPE_WEBHOOK_SECRET: undefined };
let filled: Filled;
let today: Tables;

beforeAll(async () => {
  filled = await fill(shop);
  today = await readTables(shop.database.postgres.pool);
});

/** Today's rows, through the changes of every migration after the first `count`. */
function changed(changes: Changes, count: number) {
  return names.slice(count).reduceRight((tables, name) => changes[name]?.(tables) ?? tables, today);
}

/** Takes the shop's database back to its first `count` migrations, and returns what it then holds. */
async function goBack(count: number) {
  await settleFully(shop);
  await Promise.all([shop.server.app.get(Relay).stop(), shop.server.app.get(Workers).stop()]);
  const rows = changed(BEFORE, count);
  const client = await shop.database.postgres.pool.connect();
  try {
    await dropSchema(client, migrations);
    await applyMigrations(client, migrations.slice(0, count), 'DATA_DIR');
    const tables = await tablesOf(client, migrations);
    await withoutConstraints(client, tables, async () => {
      for (const { name } of tables) {
        await client.query(
          `INSERT INTO "${name}" SELECT * FROM jsonb_populate_recordset(NULL::"${name}", $1)`,
          [JSON.stringify(rows[name])],
        );
      }
    });
    return await readTables(client);
  } finally {
    client.release();
  }
}

/** Every old row is there, and in each column that it had, it is as today's program wrote it. */
async function expectWhole(old: Tables, expected: Tables) {
  const now = await readTables(shop.database.postgres.pool);
  for (const [name, rows] of Object.entries(old)) {
    const columns = Object.keys(rows[0] ?? {});
    const known = (row: Record<string, any>) =>
      Object.fromEntries(columns.map((column) => [column, row[column]]));
    const kept = expected[name]!.filter(({ id, key }) =>
      rows.some((row) => row.id === id && row.key === key),
    );
    expect({ [name]: new Set(now[name]!.map(known)) }).toEqual({ [name]: new Set(kept.map(known)) });
  }
}

async function expectWorking(old: Tables) {
  const licenses = filled.licenses.filter(({ id }) => old.License!.some((row) => row.id === id));
  expect(licenses.length).toBeGreaterThanOrEqual(4);
  await expectKeysWork(shop, { ...filled, licenses });
  expect(await (await shop.buy(filled.offer)).verdict()).toMatchObject({ code: 'valid' });
}

test('each migration that changes rows has their earlier form here', () => {
  const changing = names.filter((_, index) => CHANGES_ROWS.test(migrations[index]!.sql));
  expect(Object.keys(BEFORE)).toEqual(expect.arrayContaining(changing));
});

test.each(names.slice(0, -1))('a filled database at the migration %s is upgraded whole', async (name) => {
  const count = names.indexOf(name) + 1;
  const old = await goBack(count);

  await shop.restart(NO_STRIPE);

  await expectWhole(old, changed(AFTER, count));
  await expectWorking(old);
});

test('a backup taken one migration ago restores into this version', async () => {
  const old = await goBack(names.length - 1);
  const [source, target] = [shop.backend, await createBackend()];
  const file = join(target.env.DATA_DIR!, 'old.backup');
  await writeFile(file, await shop.server.app.get(Backups).take());
  await shop.server.stop();
  shop.backend = target;
  await source.dispose();

  await restore(file, new Config({ ...shop.env, ...target.env }), {
    clock: shop.clock,
    sendWaitingMail: false,
  });

  await shop.restart(NO_STRIPE);
  await expectWorking(old);
});

test('a database that is newer than the program is refused by the server and by a restore', async () => {
  await shop.database.$executeRaw`
    INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at) VALUES ('1', '', '9999_newer', now())`;
  const config = new Config({ ...shop.env, ...shop.backend.env });

  await expect(shop.restart()).rejects.toThrow(/9999_newer.*Upgrade Keyonce/);
  await expect(
    restore(join(config.dataDir, 'old.backup'), config, { clock: shop.clock, sendWaitingMail: false }),
  ).rejects.toThrow(/9999_newer.*Upgrade Keyonce/);
});
