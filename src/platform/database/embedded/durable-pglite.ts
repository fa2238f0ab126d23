import { existsSync, fsyncSync } from 'node:fs';
import { readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { type Extension, PGlite } from '@electric-sql/pglite';
import { pg_trgm } from '@electric-sql/pglite/contrib/pg_trgm';
import { flush, flushFolder } from '../../flush.js';

/** The part of Emscripten's bridge to Node's file system that we touch. */
interface NodeFileSystem {
  realPath(node: unknown): string;
  stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
}

const SETTINGS = ['fsync=on', 'wal_sync_method=fsync', 'TimeZone=UTC', 'max_wal_size=128MB'];
const DISABLE_FSYNC = '-F';

/**
 * PGlite's file system takes an fsync and does nothing. An extension can mend that before
 * PostgreSQL starts, so that recovery after a crash is flushed too.
 */
const realFsync: Extension = {
  name: 'real-fsync',
  setup: (_pglite, options: { preRun?: unknown[] }) =>
    Promise.resolve({ emscriptenOpts: { ...options, preRun: [...(options.preRun ?? []), installFsync] } }),
};

function installFsync({ NODEFS: files }: { NODEFS: NodeFileSystem }): void {
  files.stream_ops.fsync = (stream) => {
    // Only files have a descriptor of Node's.
    if (stream.nfd === undefined) flushFolder(files.realPath(stream.node));
    else fsyncSync(stream.nfd);
    return 0;
  };
}

/** Opens the cluster in the absolute path `folder`, creating it if need be. A commit is on disk when it returns. */
export async function openDurablePglite(folder: string): Promise<PGlite> {
  if (!existsSync(folder)) await createCluster(folder);
  return PGlite.create(folder, {
    extensions: { realFsync, pg_trgm },
    startParams: [
      ...PGlite.defaultStartParams.filter((parameter) => parameter !== DISABLE_FSYNC),
      ...SETTINGS.flatMap((setting) => ['-c', setting]),
    ],
  });
}

/** Built aside and renamed, because a half-written cluster would fail every later start. */
async function createCluster(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  await rm(draft, { recursive: true, force: true });
  await (await PGlite.create(draft)).close();
  await flushTree(draft);
  await rename(draft, folder);
  flushFolder(dirname(folder));
}

async function flushTree(folder: string): Promise<void> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) await flushTree(path);
    else flush(path, 'r+');
  }
  flushFolder(folder);
}
