import { randomBytes } from 'node:crypto';
import { createWriteStream, openSync, rmSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Writable } from 'node:stream';
import { flush, flushFolder } from '../platform/flush.js';

const STOPS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Writes a file that only its owner can read. It gets its name once `write` has returned and it is on disk, so a part
 * never passes for the whole. `write` ends the stream, and may then read the draft back.
 */
export async function writeWhole<T>(
  file: string,
  write: (to: Writable, draft: string) => Promise<T>,
): Promise<T> {
  const draft = `${file}.${randomBytes(4).toString('hex')}.partial`;
  const discard = (): void => rmSync(draft, { force: true });
  const stop = (signal: NodeJS.Signals): void => {
    discard();
    process.kill(process.pid, signal);
  };
  for (const signal of STOPS) process.once(signal, stop);
  let stream: Writable | undefined;
  try {
    stream = createWriteStream('', { fd: openSync(draft, 'wx', 0o600) });
    const result = await write(stream, draft);
    flush(draft, 'r+');
    await rename(draft, file);
    flushFolder(dirname(file));
    return result;
  } finally {
    stream?.destroy();
    discard();
    for (const signal of STOPS) process.off(signal, stop);
  }
}
