import { type SpawnOptions, spawn } from 'node:child_process';
import { until } from './until.js';

export interface Finished {
  /** Null when a signal ended the process. */
  code: number | null;
  stdout: string;
  stderr: string;
}

export interface Child {
  pid: number | undefined;
  finished: Promise<Finished>;
  isRunning(): boolean;
  /** Standard output and error so far, interleaved. */
  output(): string;
  /** Like `until`, but gives up as soon as the process ends, and shows its output. */
  waitFor(condition: () => unknown): Promise<void>;
  /** Sends the signal and waits for the exit code. */
  kill(signal?: NodeJS.Signals): Promise<number | null>;
}

const START_TIMEOUT_MS = 50_000;

export function startChild(command: string, args: string[], options: SpawnOptions = {}): Child {
  const child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const text = { stdout: '', stderr: '', both: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (chunk: string) => {
      text[stream] += chunk;
      text.both += chunk;
    });
  }
  child.on('error', (error) => (text.both += error.message));

  let running = true;
  const finished = new Promise<Finished>((resolve) => {
    child.on('close', (code) => {
      running = false;
      resolve({ code, stdout: text.stdout, stderr: text.stderr });
    });
  });

  async function kill(signal: NodeJS.Signals = 'SIGTERM'): Promise<number | null> {
    child.kill(signal);
    return (await finished).code;
  }

  async function waitFor(condition: () => unknown): Promise<void> {
    try {
      await until(() => !running || condition(), { timeout: START_TIMEOUT_MS });
      if (!running) throw new Error(`It ended with code ${(await finished).code}`);
    } catch (error) {
      await kill('SIGKILL');
      throw new Error(`${[command, ...args].join(' ')}: ${String(error)}\n${text.both}`, { cause: error });
    }
  }

  return { pid: child.pid, finished, isRunning: () => running, output: () => text.both, waitFor, kill };
}

/** Runs a command that must succeed, and returns its standard output. */
export async function runCommand(
  command: string,
  args: string[],
  options: SpawnOptions = {},
): Promise<string> {
  const child = startChild(command, args, options);
  const { code, stdout } = await child.finished;
  if (code !== 0)
    throw new Error(`${[command, ...args].join(' ')} ended with code ${code}\n${child.output()}`);
  return stdout;
}
