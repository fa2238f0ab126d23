import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MASTER_KEY_FORM } from '../config/settings.js';
import { failureReason } from '../failure-reason.js';
import { flushFolder } from '../flush.js';
import { StartError } from '../start-error.js';
import { versionOf } from './vault.js';

const RETIRED = /^master\.[\da-f]{8}\.key$/;

/** The master keys that Keyonce generated in DATA_DIR. No key is ever overwritten without a copy. */
export class KeyFiles {
  readonly path: string;

  constructor(private readonly folder: string) {
    this.path = join(folder, 'master.key');
  }

  current(): Buffer | undefined {
    return existsSync(this.path) ? read(this.path) : undefined;
  }

  /** The paths of those that a rotation has replaced. */
  retiredPaths(): string[] {
    return readdirSync(this.folder)
      .filter((name) => RETIRED.test(name))
      .map((name) => join(this.folder, name));
  }

  retired(): Buffer[] {
    return this.retiredPaths().map(read);
  }

  /** Makes a new current key. Both it and the one that it replaces are on disk before it seals anything. */
  generate(): Buffer {
    const old = this.current();
    if (old) this.write(join(this.folder, `master.${versionOf(old)}.key`), old);
    const key = randomBytes(32);
    this.write(this.path, key);
    return key;
  }

  private write(path: string, key: Buffer): void {
    const draft = `${path}.new`;
    writeFileSync(draft, `${key.toString('base64')}\n`, { mode: 0o600, flush: true });
    renameSync(draft, path);
    flushFolder(this.folder);
  }
}

function read(path: string): Buffer {
  let text: string;
  try {
    text = readFileSync(path, 'utf8').trim();
  } catch (error) {
    throw new StartError(`Cannot read ${path}: ${failureReason(error)}. Let this user read it.`);
  }
  if (MASTER_KEY_FORM.test(text)) return Buffer.from(text, 'base64');
  throw new StartError(`${path} should hold a MASTER_KEY, 32 bytes in base64. Put the original back.`);
}
