import { setTimeout } from 'node:timers/promises';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** The only source of the time, so that tests can run years in a moment. */
export class Clock {
  now(): Date {
    return new Date();
  }

  /** The time `milliseconds` from now; negative for the past. */
  after(milliseconds: number): Date {
    return new Date(this.now().getTime() + milliseconds);
  }

  sleep(milliseconds: number): Promise<void> {
    return setTimeout(milliseconds);
  }
}

export function iso(time: Date | number): string;
export function iso(time: Date | number | null): string | null;
export function iso(time: Date | number | null): string | null {
  return time === null ? null : new Date(time).toISOString();
}

/** The day in UTC, as in 2027-01-31. */
export function isoDay(time: Date | number): string {
  return iso(time).slice(0, 10);
}
