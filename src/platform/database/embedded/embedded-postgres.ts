import { mkdir, realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { PGlite } from '@electric-sql/pglite';
import type pg from 'pg';
import { failureReason } from '../../failure-reason.js';
import { StartError } from '../../start-error.js';
import type { Migrate, PoolSource } from '../postgres.js';
import { openDurablePglite } from './durable-pglite.js';
import { type FolderLock, lockFolder } from './folder-lock.js';
import { createSessionPool } from './session-socket.js';
import { SharedSession } from './shared-session.js';

const UPKEEP_INTERVAL_MS = 10 * 60_000;

export async function openEmbedded(
  dataDir: string,
  migrate: Migrate,
  onError: (error: Error) => void,
): Promise<PoolSource> {
  const folder = resolve(dataDir);
  const lock = await claimFolder(folder);
  const pglite = await startCluster(folder).catch(async (error: unknown) => {
    await lock.release();
    throw error;
  });
  const session = new SharedSession(pglite);
  const ownPool = createSessionPool(session, 'public').on('error', onError);
  const upkeep = setInterval(() => void tidy(ownPool).catch(onError), UPKEEP_INTERVAL_MS).unref();

  async function close(): Promise<void> {
    clearInterval(upkeep);
    try {
      // Not awaited: a transaction that someone left open would keep upkeep waiting for ever.
      void ownPool.end();
      await pglite.close();
    } finally {
      await lock.release();
    }
  }

  try {
    const client = await ownPool.connect();
    await migrate(client).finally(() => client.release());
  } catch (error) {
    await close();
    throw error;
  }
  return { createPool: (schema) => createSessionPool(session, schema), close };
}

/** PGlite has no lock of its own, and two processes on one cluster lose committed rows. */
async function claimFolder(folder: string): Promise<FolderLock> {
  let lock: FolderLock | undefined;
  try {
    await mkdir(folder, { recursive: true, mode: 0o700 });
    lock = await lockFolder(folder);
  } catch (error) {
    throw new StartError(
      `Cannot use DATA_DIR (${folder}): ${failureReason(error)}. Set DATA_DIR to a folder that this user can write to.`,
    );
  }
  if (lock) return lock;
  throw new StartError(
    `DATA_DIR (${folder}) is in use by another Keyonce process. Stop that one, or choose another DATA_DIR. ` +
      'To run several processes, set DATABASE_URL.',
  );
}

async function startCluster(folder: string): Promise<PGlite> {
  try {
    return await openDurablePglite(join(await realpath(folder), 'postgres'));
  } catch (error) {
    throw new StartError(
      `The embedded database in DATA_DIR (${folder}) did not start: ${failureReason(error)}. ` +
        'Check its permissions and the free disk space, or restore it from a backup.',
    );
  }
}

/** PGlite has neither autovacuum nor a checkpointer, so dead rows and the write-ahead log would pile up. */
async function tidy(pool: pg.Pool): Promise<void> {
  await pool.query('VACUUM (ANALYZE)');
  if (!pool.ending) await pool.query('CHECKPOINT');
}
