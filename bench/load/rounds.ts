import type { Options } from '../options.js';
import type { NodeServer } from '../servers/node-server.js';
import type { Round } from './wrk.js';

const WARM_UP_SECONDS = 4;

export interface Contender {
  name: string;
  server: NodeServer;
  /** Checks a few answers in full. Run before each round, it also reopens what timed out while frozen. */
  checkSample(): Promise<void>;
  load(seconds: number): Promise<Round>;
}

export interface Result {
  name: string;
  rounds: Round[];
  residentMegabytes: number;
  peakMegabytes: number;
}

/** A warm-up, then rounds in turn, so that a slow minute falls on all alike. Only the measured one may run. */
export async function alternate<Name extends string>(
  contenders: Record<Name, Contender>,
  { rounds, seconds }: Options,
): Promise<Record<Name, Result>> {
  const entries = Object.entries<Contender>(contenders);
  const results: Record<string, Result> = {};
  await Promise.all(entries.map(([, { server }]) => server.freeze()));
  for (let round = 0; round <= rounds; round++) {
    for (const [id, contender] of round % 2 ? entries.toReversed() : entries) {
      const { name, server } = contender;
      server.thaw();
      try {
        await contender.checkSample();
        const measured = await (round === 0
          ? contender.load(Math.min(WARM_UP_SECONDS, seconds))
          : server.measured(() => contender.load(seconds)));
        console.error(
          `${round ? `Round ${round}` : 'Warm-up'}, ${name}: ${Math.round(measured.perSecond)}/s`,
        );
        results[id] = {
          name,
          rounds: round === 0 ? [] : [...(results[id]?.rounds ?? []), measured],
          residentMegabytes: server.residentMegabytes('now'),
          peakMegabytes: server.residentMegabytes('peak'),
        };
      } catch (error) {
        throw new Error(`${name} failed.`, { cause: error });
      }
      await server.freeze();
    }
  }
  for (const [, { server }] of entries) server.thaw();
  return results as Record<Name, Result>;
}
