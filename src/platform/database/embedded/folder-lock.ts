import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, fstatSync, openSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import { join } from 'node:path';
import { failureCode } from '../../failure-reason.js';

export interface FolderLock {
  release(): Promise<void>;
}

/** Makes `open` take a flock on macOS and the BSDs. Node passes the flag on, but has no name for it. */
const O_EXLOCK = 0x20;
const FLOCK_CONFLICT_STATUS = 1;

/**
 * Locks a folder, or returns undefined when another holds it. The kernel holds the lock and frees it
 * when the process ends, however it ends. The file `lock` is only its anchor, and is always empty.
 */
export async function lockFolder(folder: string): Promise<FolderLock | undefined> {
  const anchor = join(folder, 'lock');
  const hasNamedSockets = process.platform === 'linux' || process.platform === 'win32';
  return hasNamedSockets ? lockByListening(anchor) : lockByOpening(anchor);
}

function lockByOpening(anchor: string): FolderLock | undefined {
  try {
    const file = openSync(
      anchor,
      constants.O_CREAT | constants.O_RDWR | constants.O_NONBLOCK | O_EXLOCK,
      0o600,
    );
    return { release: () => Promise.resolve(closeSync(file)) };
  } catch (error) {
    if (failureCode(error) === 'EAGAIN') return undefined;
    throw error;
  }
}

async function lockByListening(anchor: string): Promise<FolderLock | undefined> {
  const file = openSync(anchor, 'a', 0o600);
  let listener: Server | undefined;
  async function release(): Promise<void> {
    closeSync(file);
    if (listener) await once(listener.close(), 'close');
  }

  let locked = false;
  try {
    listener = await listenExclusively(socketName(file));
    locked = listener !== undefined && !isLockedByAnotherContainer(file);
    return locked ? { release } : undefined;
  } finally {
    if (!locked) await release();
  }
}

/** Named for the file's identity, which is short and the same by every path. Neither kind of name is a file. */
function socketName(file: number): string {
  const { dev, ino } = fstatSync(file, { bigint: true });
  const namespace = process.platform === 'win32' ? '\\\\.\\pipe\\' : '\0';
  return `${namespace}keyonce-${dev}-${ino}`;
}

async function listenExclusively(path: string): Promise<Server | undefined> {
  const listener = createServer((socket) => socket.destroy()).unref();
  try {
    await once(listener.listen({ path, exclusive: true }), 'listening');
    return listener;
  } catch (error) {
    if (failureCode(error) === 'EADDRINUSE') return undefined;
    throw error;
  }
}

/**
 * Containers that share a volume do not share socket names, so Linux takes a flock as well. Node has
 * no call for it, but a flock belongs to the open file: it stays ours after the `flock` command exits.
 * Where that command is missing, the socket alone guards the folder.
 */
function isLockedByAnotherContainer(file: number): boolean {
  if (process.platform !== 'linux') return false;
  const { status } = spawnSync('flock', ['-n', '3'], { stdio: ['ignore', 'ignore', 'ignore', file] });
  return status === FLOCK_CONFLICT_STATUS;
}
