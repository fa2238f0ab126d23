import { SECOND } from '../platform/clock.js';

/**
 * Resolves on the first SIGINT or SIGTERM. A later one ends the process at once, which loses nothing.
 * Ctrl-C under npm arrives twice, from the terminal and from npm, so an immediate repeat is ignored.
 */
export function shutdownSignal(): Promise<void> {
  return new Promise((resolve) => {
    let firstAt: number | undefined;
    const onSignal = (): void => {
      firstAt ??= performance.now();
      if (performance.now() - firstAt > SECOND) process.exit(1);
      resolve();
    };
    process.on('SIGINT', onSignal).on('SIGTERM', onSignal);
  });
}
