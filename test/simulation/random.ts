import { createHash } from 'node:crypto';

/** Mulberry32, started from a hash so that neighbouring seeds share nothing. */
export class Random {
  private state: number;

  constructor(seed: string) {
    this.state = createHash('sha256').update(seed).digest().readInt32LE();
  }

  next(): number {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  below(limit: number): number {
    return Math.floor(this.next() * limit);
  }

  pick<const T>(items: readonly T[]): T {
    return items[this.below(items.length)]!;
  }

  /** Removes one item and returns it. */
  take<T>(items: T[]): T {
    return items.splice(this.below(items.length), 1)[0]!;
  }
}
