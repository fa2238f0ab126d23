import { z } from 'zod';
import type { Clock } from '../platform/clock.js';
import type { Config } from '../platform/config/config.js';
import type { Provider } from './provider.js';
import { stripeCredentials, stripeProvider } from './stripe/stripe-provider.js';

// The one file that names every provider.

export function providersFor(config: Config, clock: Clock): Record<string, Provider> {
  return { stripe: stripeProvider(config.stripeApiBase, clock) };
}

/** What a seller gives to connect each. */
export const CREDENTIALS = { stripe: stripeCredentials };

export const providerField = z.enum(Object.keys(CREDENTIALS) as [keyof typeof CREDENTIALS]);
