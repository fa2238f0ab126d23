import { execFileSync, spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { BENCH, ROOT } from './folders.js';

const changedAt = (path: string): number => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

export function requireWrk(): void {
  if (process.platform !== 'linux') throw new Error('The benchmark reads /proc, so it needs Linux.');
  if (spawnSync('wrk', ['--version']).error) throw new Error('wrk is not on PATH. Install it.');
}

export function buildIfStale(): void {
  const builtAt = changedAt(join(ROOT, 'dist', 'main.js'));
  const sources = readdirSync(join(ROOT, 'src'), { recursive: true, encoding: 'utf8' });
  if (sources.some((file) => changedAt(join(ROOT, 'src', file)) > builtAt)) npm(ROOT, 'run', 'build');
}

export function installPeer(): void {
  if (changedAt(join(BENCH, 'node_modules', '.package-lock.json')) === 0)
    npm(BENCH, 'ci', '--prefix', BENCH, '--ignore-scripts', '--no-audit', '--no-fund');
}

function npm(cwd: string, ...args: string[]): void {
  // Standard output is kept for the report.
  execFileSync('npm', args, { cwd, stdio: ['ignore', process.stderr, process.stderr] });
}
