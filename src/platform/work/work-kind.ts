import { DAY, MINUTE, SECOND } from '../clock.js';

export type WorkKind =
  | 'locate'
  | 'sync'
  | 'remap'
  | 'refresh'
  | 'reterm'
  | 'batch'
  | 'import'
  | 'backfill'
  | 'link'
  | 'deliver'
  | 'notify'
  | 'purge'
  | 'reconcile'
  | 'check'
  | 'prune';

/** Scheduled work never runs out of retries: nothing else would start it again. */
const RECURRING: readonly string[] = ['reconcile', 'check', 'prune'] satisfies WorkKind[];

export interface WorkItem {
  accountId: string;
  subjectId: string;
}

export interface WorkHandler {
  /** For each account, in each process. */
  concurrency: number;
  /** Must be safe to repeat. Throws to be retried; returns a time to be run again then. */
  run(item: WorkItem): Promise<Date | undefined>;
}

export const LEASE = 15 * SECOND;
export const RETRY_FOR = 3 * DAY;
const LONGEST_WAIT = 30 * MINUTE;

export function workId(kind: WorkKind, subjectId: string): string {
  return `${kind}_${subjectId}`;
}

/**
 * How long to wait after failing for `failingFor` milliseconds, or null to give up.
 * The wait is a share of the outage so far: a blip costs a second, a day costs few attempts.
 */
export function retryDelay(kind: string, failingFor: number, jitter: number): number | null {
  if (failingFor >= RETRY_FOR && !RECURRING.includes(kind)) return null;
  return Math.round(Math.min(Math.max(failingFor / 3, SECOND), LONGEST_WAIT) * (0.75 + jitter / 4));
}
