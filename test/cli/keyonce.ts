import { ADMIN_TOKEN } from '../harness/api.js';
import { runKeyonce } from '../harness/server-process.js';

/** Runs the real command against a server. */
export function keyonceFor(server: { url: string }, env: Record<string, string> = {}) {
  const run = (...args: string[]) => runKeyonce(args, { KEYONCE_URL: server.url, ADMIN_TOKEN, ...env });
  /** The output of a command that must succeed. */
  const text = async (...args: string[]) => {
    const { code, stdout, stderr } = await run(...args);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return stdout;
  };
  return { run, text, json: async (...args: string[]) => JSON.parse(await text(...args, '--json')) };
}
