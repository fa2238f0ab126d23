import { closeSync, fsyncSync, openSync } from 'node:fs';

/** Puts a new or renamed file's name on disk. */
export function flushFolder(folder: string): void {
  // Windows cannot flush a folder.
  if (process.platform !== 'win32') flush(folder, 'r');
}

export function flush(path: string, mode: 'r' | 'r+'): void {
  const descriptor = openSync(path, mode);
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
