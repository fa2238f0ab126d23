import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PROJECT_ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Inside the project, so that code built here finds its dependencies. */
const CACHE = join(PROJECT_ROOT, '.cache');
const KEEP_MS = 6 * 60 * 60_000;

/** A folder built once for each distinct `inputs`. Workers may race to build it: the first to finish wins. */
export async function cachedFolder(
  kind: string,
  inputs: unknown,
  build: (draft: string) => Promise<void>,
): Promise<string> {
  const hash = createHash('sha256').update(JSON.stringify(inputs)).digest('hex').slice(0, 16);
  const folder = join(CACHE, `${kind}-${hash}`);
  if (existsSync(folder)) return folder;

  await mkdir(CACHE, { recursive: true });
  await removeOld(kind);
  const draft = await mkdtemp(`${folder}-draft-`);
  try {
    await build(draft);
    await rename(draft, folder).catch((error: unknown) => {
      if (!existsSync(folder)) throw error;
    });
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return folder;
}

async function removeOld(kind: string): Promise<void> {
  for (const name of await readdir(CACHE)) {
    if (!name.startsWith(`${kind}-`)) continue;
    const path = join(CACHE, name);
    const found = await stat(path).catch(() => undefined);
    if (found && Date.now() - found.mtimeMs > KEEP_MS) await rm(path, { recursive: true, force: true });
  }
}
