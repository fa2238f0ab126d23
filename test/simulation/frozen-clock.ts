import { Clock } from '../../src/platform/clock.js';

/** Moves only when told to, so that the speed of the machine decides nothing. */
export class FrozenClock extends Clock {
  time = Date.UTC(2030, 0, 7, 9);

  override now() {
    return new Date(this.time);
  }

  override async sleep(milliseconds: number) {
    this.time += milliseconds;
  }
}
