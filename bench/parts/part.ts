import type { Options } from '../options.js';
import type { Shops } from '../seeding/shops.js';
import type { Cluster } from '../servers/postgres.js';

export interface Stage {
  options: Options;
  shops: Shops;
  cluster: Cluster;
  /** Adds a block of Markdown to the report, at once. */
  print: (markdown: string) => void;
}

/** Throws on a wrong answer. A missed target is only reported. */
export type Part = (stage: Stage) => Promise<void>;
