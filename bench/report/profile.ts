import { readFileSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import { relative } from 'node:path';
import { ROOT } from '../folders.js';
import type { Span } from '../servers/node-server.js';
import { table } from './tables.js';

const SHOWN = 30;

/** The functions with the most self time while the server was measured, which leaves out its start and warm-up. */
export function printProfile(file: string, spans: Span[]): void {
  const {
    nodes,
    startTime,
    samples = [],
    timeDeltas = [],
  } = JSON.parse(readFileSync(file, 'utf8')) as Profiler.Profile;
  const names = new Map(
    nodes.map(({ id, callFrame: { functionName, url, lineNumber } }) => {
      const place =
        url && ` ${url.replace(/^.*\/node_modules\//, '').replace(`file://${ROOT}/`, '')}:${lineNumber + 1}`;
      return [id, `${functionName || '(anonymous)'}${place}`];
    }),
  );
  const counts = new Map<string, number>();
  let [time, total] = [startTime, 0];
  for (const [index, id] of samples.entries()) {
    time += timeDeltas[index] ?? 0;
    if (!spans.some(([from, to]) => from <= time && time <= to)) continue;
    const name = names.get(id) ?? '';
    counts.set(name, (counts.get(name) ?? 0) + 1);
    total++;
  }
  const rows = [...counts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, SHOWN)
    .map(([name, count]) => [`${((100 * count) / total).toFixed(1)}%`, `\`${name}\``]);
  console.log(`### ${relative(ROOT, file)}\n\n${table(['Self time', 'Function'], rows)}\n`);
}
