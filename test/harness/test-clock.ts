import { Clock } from '../../src/platform/clock.js';

/** Runs at the real pace, and can jump ahead. */
export class TestClock extends Clock {
  private offset = 0;

  override now() {
    return new Date(Date.now() + this.offset);
  }

  /** Lets the time pass without spending it. */
  override async sleep(milliseconds: number) {
    this.advance(milliseconds);
  }

  advance(milliseconds: number) {
    this.offset += milliseconds;
  }

  advanceTo(time: Date | string | number) {
    this.advance(Math.max(0, new Date(time).getTime() - this.now().getTime()));
  }
}
