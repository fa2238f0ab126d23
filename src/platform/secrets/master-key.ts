import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Config } from '../config/config.js';
import type { Database } from '../database/database.js';
import { StartError } from '../start-error.js';
import { Vault } from './vault.js';

/** The vault for the master key that this database was set up with. Any other key stops the start. */
export async function openVault(config: Config, database: Database): Promise<Vault> {
  const account = await database.account.findFirst({ select: { secret: true } });
  const file = join(config.dataDir, 'master.key');
  if (!config.masterKey && !account) {
    writeFileSync(file, `${randomBytes(32).toString('base64')}\n`, { mode: 0o600, flush: true });
  }
  if (!config.masterKey && !existsSync(file)) {
    throw new StartError(
      `MASTER_KEY is not set and ${file} is missing. This database needs the key it was set up with.`,
    );
  }
  const vault = new Vault(config.masterKey ?? Buffer.from(readFileSync(file, 'utf8'), 'base64'));
  if (account && !vault.canOpen(account.secret)) {
    const source = config.masterKey ? 'MASTER_KEY' : `The MASTER_KEY in ${file}`;
    throw new StartError(
      `${source} is not the key that this database was set up with. Put the original back.`,
    );
  }
  return vault;
}
