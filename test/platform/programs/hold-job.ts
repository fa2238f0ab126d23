import { openPostgres } from '../../../src/platform/database/postgres.js';
import { openBullQueue } from '../../../src/platform/work/bull-queue.js';

// Takes a job and holds it until SIGTERM, then closes everything and ends by itself.

const { DATABASE_URL: databaseUrl, REDIS_URL: redisUrl, DATA_DIR: dataDir = '' } = process.env;
const postgres = await openPostgres({ databaseUrl, dataDir, onError: console.error });
const queue = await openBullQueue({ redisUrl, postgres, prefix: process.argv[2]!, onError: console.error });
const terminated = new Promise<void>((resolve) => process.once('SIGTERM', () => resolve()));

// Added first: a worker can have the job before the add has been answered, and a failure then would reject the add.
await queue.add('mail', [{ id: 'held', workId: 'held' }]);
queue.consume('mail', 2, async () => {
  console.log('holding');
  await terminated;
});

await terminated;
await queue.close();
await postgres.close();
