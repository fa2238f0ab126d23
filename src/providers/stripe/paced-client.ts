import Stripe from 'stripe';
import type { Clock } from '../../platform/clock.js';

/** A fifth of what Stripe allows a sandbox, or any one live endpoint. */
const GAP = 200;

type HttpClient = ReturnType<typeof Stripe.createNodeHttpClient>;

/** The SDK's own HTTP client, counted, with a pause before every request. For one caller at a time. */
export class PacedClient implements HttpClient {
  requests = 0;
  private readonly inner = Stripe.createNodeHttpClient();

  constructor(private readonly clock: Clock) {}

  getClientName(): string {
    return this.inner.getClientName();
  }

  async makeRequest(
    ...request: Parameters<HttpClient['makeRequest']>
  ): ReturnType<HttpClient['makeRequest']> {
    await this.clock.sleep(GAP);
    this.requests++;
    return this.inner.makeRequest(...request);
  }
}
