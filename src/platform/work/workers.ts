import { setTimeout as pause } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Traffic } from '../http/traffic.js';
import { Log } from '../log.js';
import { Metrics } from '../metrics.js';
import { errorText } from '../text.js';
import { Backlog } from './backlog.js';
import { JobQueue } from './job-queue.js';
import { LEASE, type WorkHandler, type WorkKind } from './work-kind.js';

/** Jobs share the process with requests, and an app or a provider is waiting on those. */
const GIVE_WAY = 750;

/** Runs each job under a lease on its row. Modules register a handler for their kind of work. */
@Injectable()
export class Workers {
  private readonly handlers = new Map<WorkKind, WorkHandler>();

  constructor(
    private readonly backlog: Backlog,
    private readonly queue: JobQueue,
    private readonly traffic: Traffic,
    private readonly metrics: Metrics,
    private readonly log: Log,
  ) {}

  get kinds(): WorkKind[] {
    return [...this.handlers.keys()];
  }

  handle(kind: WorkKind, handler: WorkHandler): void {
    this.handlers.set(kind, handler);
  }

  start(): void {
    for (const [kind, handler] of this.handlers) {
      this.queue.consume(kind, handler.concurrency, (id) =>
        this.log.within({ workId: id }, () =>
          // Without the database nothing can be noted. The lease runs out, and the relay tries again.
          this.run(id, handler).catch((error: unknown) => this.log.warn('work interrupted', { error })),
        ),
      );
    }
  }

  /** Takes no new job, and waits for those in hand. */
  async stop(): Promise<void> {
    await this.queue.stopConsuming();
  }

  private async run(id: string, handler: WorkHandler): Promise<void> {
    if (this.traffic.saturated) await pause(GIVE_WAY);
    const work = await this.backlog.claim(id);
    if (!work) return;
    const renewal = setInterval(() => {
      this.backlog.renew(work).catch((error: unknown) => this.log.warn('lease not renewed', { error }));
    }, LEASE / 3);
    try {
      await this.backlog.succeed(work, await handler.run(work));
      this.metrics.work.inc({ kind: work.kind, result: 'done' });
    } catch (error) {
      this.metrics.work.inc({ kind: work.kind, result: 'failed' });
      const retryAt = await this.backlog.fail(work, errorText(error));
      if (retryAt) this.log.warn('work failed and will be retried', { error, retryAt });
      else this.log.error('work ran out of retries', { error });
    } finally {
      clearInterval(renewal);
    }
  }
}
