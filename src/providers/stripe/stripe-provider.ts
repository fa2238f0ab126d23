import Stripe from 'stripe';
import { type Clock, SECOND } from '../../platform/clock.js';
import type { Provider } from '../provider.js';
import { diagnose } from './diagnose.js';
import { explained } from './errors.js';
import { fetchOrder } from './fetch-order.js';
import { locate } from './locate.js';
import { readWebhook } from './webhook.js';

export function stripeProvider(apiBase: URL | undefined, clock: Clock): Provider {
  return {
    readWebhook,
    connect({ secretKey }) {
      const stripe = new Stripe(secretKey, {
        ...(apiBase && address(apiBase)),
        // Retries belong to the row of work, where they survive a restart and hold no worker.
        maxNetworkRetries: 0,
        timeout: 20 * SECOND,
        telemetry: false,
      });
      return {
        locate: (event) => explained(locate(stripe, event, clock.now())),
        fetchOrder: (request) => explained(fetchOrder(stripe, request)),
        diagnose: (webhookUrls) => diagnose(stripe, webhookUrls),
      };
    },
  };
}

function address(url: URL): { host: string; port: number; protocol: 'http' | 'https' } {
  const protocol = url.protocol === 'http:' ? 'http' : 'https';
  return { host: url.hostname, port: Number(url.port || (protocol === 'http' ? 80 : 443)), protocol };
}
