import { Socket } from 'node:net';
import { HOUR } from '../../src/platform/clock.js';
import { Database } from '../../src/platform/database/database.js';
import type { Scheduler } from './faults/scheduler.js';

/** A stalled run waits in real time, and on a busy machine its transaction must not expire meanwhile. */
export class PatientDatabase extends Database {
  override $transaction(run: any): any {
    return super.$transaction(run, { maxWait: HOUR, timeout: HOUR });
  }
}

/** Keeps `Math.random` and network timeouts from deciding anything. Returns the function that puts them back. */
export function pinRealWorld(scheduler: Scheduler): () => void {
  const { random } = Math;
  // oxlint-disable-next-line typescript/unbound-method -- it is only put back
  const { setTimeout } = Socket.prototype;
  // oxlint-disable-next-line typescript/unbound-method -- likewise
  const { timeout } = AbortSignal;
  // For the retry jitter. A constant, because libraries draw on it at moments of their own;
  // only inside a run, because Nest names its modules with it.
  const jitter = scheduler.random.next();
  Math.random = () => (scheduler.current ? jitter : random());
  Socket.prototype.setTimeout = function (this: Socket) {
    return this;
  };
  AbortSignal.timeout = () => new AbortController().signal;
  return () => {
    AbortSignal.timeout = timeout;
    Math.random = random;
    Socket.prototype.setTimeout = setTimeout;
  };
}
