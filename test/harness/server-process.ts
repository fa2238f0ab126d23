import { dirname } from 'node:path';
import { type Child, type Finished, startChild } from './child-process.js';
import { freePort } from './free-port.js';
import { transpiledPath } from './transpiled-source.js';

export interface ServerProcess extends Child {
  url: string;
}

type Env = Record<string, string>;

/** Only what the system needs is inherited, so a developer's own settings never reach a test. */
const INHERITED = ['PATH', 'SystemRoot', 'TMPDIR', 'TEMP', 'TMP'];

const children: Child[] = [];

// A test that fails midway must not leave its server running.
afterAll(() => Promise.all(children.map((child) => child.kill('SIGKILL'))));

/** Starts a TypeScript file of `src` or `test/platform/programs`, away from the checkout's `.env`. */
export async function startProgram(file: string, args: string[], env: Env = {}): Promise<Child> {
  const program = await transpiledPath(file);
  const inherited = Object.fromEntries(INHERITED.map((name) => [name, process.env[name]]));
  const child = startChild(process.execPath, [program, ...args], {
    cwd: dirname(program),
    env: { ...inherited, ...env },
  });
  children.push(child);
  return child;
}

/** Starts `keyonce <args>` and returns at once. */
export function startKeyonce(args: string[], env: Env = {}): Promise<Child> {
  return startProgram('src/main.ts', args, env);
}

/** Runs `keyonce <args>` to its end. */
export async function runKeyonce(args: string[], env: Env = {}): Promise<Finished> {
  return (await startKeyonce(args, env)).finished;
}

/** Starts `keyonce serve`, on a free port unless `env` has a PORT, and waits until it answers. */
export async function startServer(env: Env): Promise<ServerProcess> {
  const port = env.PORT ?? String(await freePort());
  const url = `http://127.0.0.1:${port}`;
  const child = await startKeyonce(['serve'], { ...env, PORT: port });
  await child.waitFor(async () => (await fetch(`${url}/health/live`)).ok);
  return { ...child, url };
}
