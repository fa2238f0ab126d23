// Chance alone seldom lines up a race, and lines it up differently after any change to the product's queries.
// These faults are aimed instead, each at one new purchase while all else is quiet.
import type { FaultyQueue } from './faulty-queue.js';
import type { Scheduler } from './scheduler.js';

/** What an ambush can do with one buyer, and with the world around them. */
export interface Scene {
  scheduler: Scheduler;
  queue: FaultyQueue;
  buy(): Promise<void>;
  /** Acts until the buyer's licenses should differ, if the story allows that. */
  change(): Promise<void>;
  /** Delivers the webhooks that wait, and runs no job. */
  deliver(): Promise<void>;
  /** Runs all that can move, while a held run stays held. */
  work(): Promise<void>;
  outlastLease(): void;
  /** Lets held runs go on, and all work finish. */
  calm(): Promise<void>;
}

export type Ambush = (scene: Scene) => Promise<void>;

/** A worker has read all that it needs. Before it writes, the order changes and another worker does its job. */
async function overtake(scene: Scene, lane: string) {
  await scene.buy();
  scene.scheduler.holdNext = lane;
  await scene.work();
  scene.scheduler.holdNext = undefined;
  await scene.change();
  scene.outlastLease();
  await scene.work();
  await scene.calm();
}

export const AMBUSHES: Ambush[] = [
  (scene) => overtake(scene, 'sync'),

  // Two workers both find the order new.
  (scene) => overtake(scene, 'locate'),

  async (scene) => {
    await scene.buy();
    await scene.deliver();
    scene.scheduler.journal.note('fault: queue flushed just after a purchase');
    scene.queue.flush();
    await scene.calm();
  },
];
