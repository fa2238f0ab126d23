import { createHash } from 'node:crypto';

export type Totals = Record<string, number>;

/** Counts what happened, and hashes its order: two runs with one fingerprint took the same steps. */
export class Journal {
  readonly totals: Totals = {};
  private readonly hash = createHash('sha256');

  note(what: string, times = 1) {
    this.totals[what] = (this.totals[what] ?? 0) + times;
    this.hash.update(`${what} ${times}\n`);
  }

  fingerprint() {
    return this.hash.copy().digest('hex').slice(0, 12);
  }
}
