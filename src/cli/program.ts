import { existsSync } from 'node:fs';
import { Command } from 'commander';
import { StartError } from '../platform/start-error.js';
import { VERSION } from '../platform/version.js';

export async function run(argv: string[]): Promise<void> {
  const program = new Command('keyonce').version(VERSION);
  program.command('serve').action(async () => {
    if (existsSync('.env')) process.loadEnvFile();
    await (await import('./serve.js')).serve();
  });
  try {
    await program.parseAsync(argv);
  } catch (error) {
    if (!(error instanceof StartError)) throw error;
    console.error(error.message);
    process.exitCode = 1;
  }
}
