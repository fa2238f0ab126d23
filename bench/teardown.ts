type Stop = () => Promise<unknown>;

const stops: Stop[] = [];
let stopping: Promise<void> | undefined;

export const isInterrupted = (): boolean => stopping !== undefined;

export function stopLater(stop: Stop): void {
  stops.push(stop);
}

/** Runs `act`, then stops whatever it started, however it ends. */
export async function withTeardown<T>(act: () => Promise<T>): Promise<T> {
  const depth = stops.length;
  try {
    return await act();
  } finally {
    await stopDownTo(depth);
  }
}

export function tearDownOnInterrupt(): void {
  const leave = (reason: unknown): void => {
    if (!stopping) console.error('Stopping:', reason);
    stopping ??= stopDownTo(0).then(() => process.exit(1));
  };
  for (const event of ['SIGINT', 'SIGTERM', 'SIGHUP', 'uncaughtException']) process.on(event, leave);
}

let queue = Promise.resolve();

/** Newest first, and one caller at a time, so that none returns while a server is still stopping. */
function stopDownTo(depth: number): Promise<void> {
  queue = queue.then(async () => {
    while (stops.length > depth) await stops.pop()?.().catch(complain);
  });
  return queue;
}

function complain(error: unknown): void {
  // Ctrl-C reaches the servers too, so some have gone before they are asked to.
  if (!isInterrupted()) console.error(error);
}
