import { Api } from '../../test/harness/api.js';
import type { Actions } from '../programs/storefront.js';
import { type Env, NodeServer } from './node-server.js';

export interface Storefront {
  server: NodeServer;
  /** The settings that connect Keyonce to it. */
  env: Env;
  ask<Name extends keyof Actions>(
    name: Name,
    ...args: Parameters<Actions[Name]>
  ): Promise<Awaited<ReturnType<Actions[Name]>>>;
}

/** The Stripe sandbox and an inbox, in a process of their own. */
export async function startStorefront(): Promise<Storefront> {
  const server = await NodeServer.program('storefront');
  const api = new Api(() => server.url, null);
  const ask: Storefront['ask'] = (name, ...args) => api.post(`/${name}`, args);
  return { server, ask, env: await ask('settings') };
}
