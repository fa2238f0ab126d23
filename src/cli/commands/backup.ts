import { randomBytes } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { open, rename, stat, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import type { Summary } from '../../backup/backup-file.js';
import { failureReason } from '../../platform/failure-reason.js';
import { flushFolder } from '../../platform/flush.js';
import { overApi } from '../action.js';
import type { ApiClient } from '../api-client.js';
import { CommandError } from '../command-error.js';
import type { Output } from '../terminal.js';
import { addRestore, contentsOf } from './restore.js';
import { addRotateMasterKey } from './rotate-master-key.js';

export function addBackup(program: Command): void {
  program
    .command('backup [file]')
    .description('save a consistent copy of everything while the server runs')
    .option('--force', 'replace the file if it exists')
    .action(overApi(backup));
  addRestore(program);
  addRotateMasterKey(program);
}

async function backup(
  api: ApiClient,
  name: string | undefined,
  { force = false }: { force?: boolean },
): Promise<Output> {
  const file = resolve(name ?? `keyonce-${new Date().toISOString().replace(/:|\.\d+/g, '')}.backup`);
  await requireFree(file, force);
  const draft = `${file}.${randomBytes(4).toString('hex')}.partial`;
  try {
    const summary = await download(api, draft);
    await requireFree(file, force);
    await rename(draft, file);
    flushFolder(dirname(file));
    const { size } = await stat(file);
    return {
      json: { file, bytes: size, ...summary },
      lines: [
        `Saved ${contentsOf(summary)} to ${file} (${Math.ceil(size / 1024).toLocaleString('en-US')} KiB).`,
        `Restoring it needs the master key with version ${summary.masterKeyVersions.join(' and ')}, which is not in the file. Keep a copy elsewhere.`,
      ],
    };
  } catch (error) {
    if (error instanceof CommandError) throw error;
    throw new CommandError(`No backup was saved to ${file}: ${failureReason(error)}`);
  }
}

/** The file is read back, because only its trailer shows that the server got to the end. */
async function download(api: ApiClient, draft: string): Promise<Summary> {
  const handle = await open(draft, 'wx', 0o600);
  process.once('exit', () => rmSync(draft, { force: true }));
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));
  try {
    await writeFile(handle, bodyOf(await api.download('/v1/backup')));
    await handle.sync();
  } finally {
    await handle.close();
  }
  const { readBackup } = await import('../../backup/backup-file.js');
  return readBackup(draft);
}

async function* bodyOf({ body }: Response): AsyncGenerator<Uint8Array> {
  try {
    yield* body ?? [];
  } catch {
    throw new Error("the download broke off. Look at the server's log, then try again.");
  }
}

async function requireFree(file: string, force: boolean): Promise<void> {
  if (!existsSync(file)) return;
  if (!(await stat(file)).isFile()) throw new CommandError(`${file} is not a file. Give the name of one.`);
  if (!force) throw new CommandError(`${file} exists. Choose another name, or replace it with --force.`);
}
