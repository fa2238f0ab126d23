import { Tokens } from '../accounts/tokens.js';
import { startServer } from '../app.js';
import { Config } from '../platform/config/config.js';
import { shutdownSignal } from './shutdown-signal.js';

export async function serve(): Promise<void> {
  const signalled = shutdownSignal();
  const server = await startServer(new Config(process.env));
  const token = await server.app.get(Tokens).generateAdminToken();
  // On stderr, apart from the log.
  if (token)
    console.error(`\nYour admin token, shown only this once. Keep it in .env:\n\n  ADMIN_TOKEN=${token}\n`);
  await signalled;
  await server.stop();
}
