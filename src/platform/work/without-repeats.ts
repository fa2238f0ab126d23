import { failureReason } from '../failure-reason.js';

const WINDOW_MS = 60_000;
const MOST_REPORTS_IN_WINDOW = 20;

/** In an outage every connection fails every second. This passes on each reason once a minute. */
export function withoutRepeats(onError: (error: Error) => void): (error: unknown) => void {
  const reported = new Set<string>();
  let windowStart = -Infinity;
  return (error) => {
    if (performance.now() - windowStart > WINDOW_MS) {
      windowStart = performance.now();
      reported.clear();
    }
    const reason = failureReason(error);
    if (reported.has(reason) || reported.size >= MOST_REPORTS_IN_WINDOW) return;
    reported.add(reason);
    // A new error, because ioredis attaches the failed command, and that may be AUTH.
    onError(new Error(reason));
  };
}
