import type { Command } from 'commander';
import type { GlobalOptions } from '../action.js';
import { shutdownSignal } from '../shutdown-signal.js';
import { type Output, print } from '../terminal.js';

export type Demo = (stage: {
  port: string | undefined;
  show: (output: Output) => void;
  stopped: Promise<void>;
}) => Promise<void>;

export function addDemo(program: Command, demo: Demo): void {
  program
    .command('demo')
    .description('watch a purchase become a license, with a local Stripe and inbox')
    .action(() =>
      demo({
        port: process.env.PORT?.trim() || undefined,
        show: (output) => print(output, program.opts<GlobalOptions>()),
        stopped: shutdownSignal(),
      }),
    );
}
