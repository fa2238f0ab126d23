import type { StartProvider } from './payment-provider.js';
import { startShopify } from './shopify.js';
import { startStripe } from './stripe.js';

export const PROVIDERS = { stripe: startStripe, shopify: startShopify } satisfies Record<
  string,
  StartProvider
>;

export type ProviderName = keyof typeof PROVIDERS;

export const PROVIDER_NAMES = Object.keys(PROVIDERS) as ProviderName[];

/** The providers take turns, so that a seed alone says which world it is. */
export function providerFor(seed: number): ProviderName {
  return PROVIDER_NAMES[(seed - 1) % PROVIDER_NAMES.length]!;
}
