import { createHash } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { startOwnPostgres } from '../test/harness/own-servers.js';
import { OUTPUT } from './folders.js';
import { buildIfStale } from './prerequisites.js';
import { median, table, whole } from './report/tables.js';
import { type Keyonce, type Launch, startKeyonce } from './servers/keyonce.js';
import { MEASURING } from './servers/postgres.js';
import { stopLater, tearDownOnInterrupt, withTeardown } from './teardown.js';

// node --import tsx bench/imports.ts [postgres|embedded]... [rows]...

const DATABASES = ['postgres', 'embedded'];
const VALIDATION_GAP = 50;

const keyOf = (row: number): string => createHash('md5').update(String(row)).digest('hex').toUpperCase();

/** One row in three has an end date, which also schedules work. */
function fileOf(rows: number): string {
  const lines = Array.from(
    { length: rows },
    (_, row) =>
      `${keyOf(row)},buyer${row}@example.com,Example Buyer,2025-03-04,${row % 3 === 0 ? '2099-01-31' : ''}`,
  );
  return ['key,email,name,purchased_at,expires_at', ...lines].join('\n');
}

async function emptyStorage(database: string): Promise<Launch['storage']> {
  const folder = await mkdtemp(join(tmpdir(), 'keyonce-bench-'));
  stopLater(() => rm(folder, { recursive: true, force: true }));
  if (database === 'embedded') return { dataDir: folder };
  const postgres = await startOwnPostgres({ settings: MEASURING });
  stopLater(() => postgres.dispose());
  return { databaseUrl: postgres.url };
}

async function importWhole({ api }: Keyonce, planId: string, file: string): Promise<Record<string, number>> {
  let run = await api.post(`/v1/imports?planId=${planId}`, file, { 'content-type': 'text/csv' });
  while (!run.finishedAt) run = await pause(200).then(() => api.get(`/v1/imports/${run.id}`));
  return run;
}

async function seconds(act: () => Promise<boolean>): Promise<string> {
  const began = performance.now();
  if (!(await act())) throw new Error(`Wrong result from ${act.toString()}`);
  return `${((performance.now() - began) / 1000).toFixed(1)} s`;
}

async function measure(database: string, rows: number): Promise<string[]> {
  const keyonce = await startKeyonce({
    name: `import-${database}`,
    storage: await emptyStorage(database),
    env: {},
  });
  const { api, server } = keyonce;
  const { id: productId } = await api.post('/v1/products', { name: 'Sketchpad' });
  const { id: planId } = await api.post('/v1/plans', { productId, name: 'Pro' });
  await importWhole(keyonce, planId, 'key,email\nIN-USE-ALREADY,buyer@example.com');
  const file = fileOf(rows);

  // A start takes more memory than an import, so the kernel's own peak would hide it.
  await pause(3000);
  const memory = [server.residentMegabytes('now')];
  const sampling = setInterval(() => memory.push(server.residentMegabytes('now')), 50);
  const waits: number[] = [];
  const done = new AbortController();
  const validating = (async (): Promise<void> => {
    while (!done.signal.aborted) {
      const began = performance.now();
      const { code } = await api.post('/v1/licenses/validate', { key: 'IN-USE-ALREADY', productId });
      if (code !== 'valid') throw new Error(`A validation answered ${code}.`);
      waits.push(performance.now() - began);
      await pause(VALIDATION_GAP);
    }
  })();
  const cpuBefore = server.cpuMicroseconds();
  const first = await seconds(async () => (await importWhole(keyonce, planId, file)).created === rows);
  const cpu = (server.cpuMicroseconds() - cpuBefore) / 1e6;
  const again = await seconds(async () => (await importWhole(keyonce, planId, file)).unchanged === rows);
  const exported = await seconds(
    async () => (await api.get('/v1/exports/licenses')).split('\n').length === rows + 3,
  );
  done.abort();
  await validating;
  clearInterval(sampling);

  return [
    database,
    whole(rows),
    `${first} (${cpu.toFixed(1)} s)`,
    again,
    exported,
    `${whole(memory[0]!)}, ${whole(Math.max(...memory))} MB`,
    `${whole(median(waits))}, ${whole(Math.max(...waits))} ms`,
  ];
}

const words = process.argv.slice(2);
const databases = DATABASES.filter((name) => words.includes(name));
const sizes = words.filter((word) => !DATABASES.includes(word)).map(Number);
if (!sizes.every((size) => Number.isInteger(size) && size > 0))
  throw new Error(`Give any of ${DATABASES.join(', ')} and numbers of rows.`);

buildIfStale();
mkdirSync(OUTPUT, { recursive: true });
tearDownOnInterrupt();

const results: string[][] = [];
for (const database of databases.length > 0 ? databases : DATABASES) {
  for (const rows of sizes.length > 0 ? sizes : [10_000, 100_000]) {
    results.push(await withTeardown(() => measure(database, rows)));
    console.error(results.at(-1)?.join('  '));
  }
}
console.log(
  `${availableParallelism()} cores, load average ${loadavg()[1]?.toFixed(1)}, Node ${process.versions.node}.\n`,
);
console.log(
  table(
    [
      'Database',
      'Rows',
      'Import (CPU)',
      'Again',
      'Export',
      'Memory: before, peak',
      'Validation: median, longest',
    ],
    results,
  ),
);
