import type { Result } from '../load/rounds.js';

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
}

export const whole = (value: number): string => Math.round(value).toLocaleString('en-US');
export const times = (ratio: number): string => `${ratio.toFixed(ratio < 0.2 ? 3 : 2)}×`;
export const outcome = (met: boolean): string => (met ? 'met' : '**missed**');

export const rateOf = ({ rounds }: Result): number => median(rounds.map((round) => round.perSecond));
export const p99Of = ({ rounds }: Result): number => median(rounds.map((round) => round.p99Ms));

export function table(heads: string[], rows: string[][]): string {
  return [heads, heads.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function ratesTable(results: Result[]): string {
  return table(
    [
      'Server',
      'Requests/s, median',
      'Slowest to fastest round',
      'p99',
      'Node CPU per request',
      'Resident memory (peak)',
    ],
    results.map((result) => {
      const rates = result.rounds.map((round) => round.perSecond);
      return [
        result.name,
        whole(rateOf(result)),
        `${whole(Math.min(...rates))} to ${whole(Math.max(...rates))}`,
        `${p99Of(result).toFixed(1)} ms`,
        `${whole(median(result.rounds.map((round) => round.cpuMicrosecondsEach)))} µs`,
        `${whole(result.residentMegabytes)} MB (${whole(result.peakMegabytes)})`,
      ];
    }),
  );
}

export function atLeast(measure: string, ratio: number, target: number): string[] {
  return [measure, times(ratio), `at least ${target}×`, outcome(ratio >= target)];
}

export function atMost(measure: string, ratio: number, target: number): string[] {
  return [measure, times(ratio), `at most ${target}×`, outcome(ratio <= target)];
}

export function targetsTable(rows: string[][]): string {
  return table(['Measure', 'Measured', 'Target', 'Result'], rows);
}
