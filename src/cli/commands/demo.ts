import { spawn } from 'node:child_process';
import type { Command } from 'commander';
import type { GlobalOptions } from '../action.js';
import { shutdownSignal } from '../shutdown-signal.js';
import { type Output, print } from '../terminal.js';

export type Demo = (stage: {
  port: string | undefined;
  show: (output: Output) => void;
  browse: (url: string) => void;
  stopped: Promise<void>;
}) => Promise<void>;

export function addDemo(program: Command, demo: Demo): void {
  program
    .command('demo')
    .description('try the console on a sample shop, with a local Stripe and inbox')
    .action(() =>
      demo({
        port: process.env.PORT?.trim() || undefined,
        show: (output) => print(output, program.opts<GlobalOptions>()),
        browse: (url) => {
          if (process.stdout.isTTY && !program.opts<GlobalOptions>().json) openBrowser(url);
        },
        stopped: shutdownSignal(),
      }),
    );
}

function openBrowser(url: string): void {
  const [opener, ...words]: [string, ...string[]] =
    process.platform === 'win32'
      ? ['rundll32', 'url.dll,FileProtocolHandler']
      : [process.platform === 'darwin' ? 'open' : 'xdg-open'];
  spawn(opener, [...words, url], { stdio: 'ignore', detached: true })
    // A machine with no desktop has no opener, and the link is printed anyway.
    .on('error', () => undefined)
    .unref();
}
