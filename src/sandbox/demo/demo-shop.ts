import type { Inbox } from '../inbox.js';
import type { Purchase, SandboxEvent, StripeSandbox } from '../stripe/stripe-sandbox.js';

export const PRODUCT = 'Sketchpad';

/** The seller, the buyers and Stripe. They reach the server only over HTTP, as the real ones do. */
export class DemoShop {
  readonly price: string;

  constructor(
    readonly url: string,
    readonly token: string,
    readonly stripe: StripeSandbox,
    readonly inbox: Inbox,
  ) {
    this.price = stripe.createPrice({ product: PRODUCT });
    stripe.addWebhookEndpoint(`${url}/webhooks/stripe`, ['*']);
  }

  async call<T>(method: 'GET' | 'POST', route: string, body?: object): Promise<T> {
    const response = await fetch(this.url + route, {
      method,
      headers: { authorization: `Bearer ${this.token}` },
      ...(body && { body: JSON.stringify(body) }),
    });
    if (!response.ok) throw new Error(`${method} ${route} gave ${response.status}: ${await response.text()}`);
    return (await response.json()) as T;
  }

  checkout(email: string): Purchase {
    return this.stripe.checkout({ price: this.price, email });
  }

  /** Sends webhooks one after another, and returns the status of each answer. */
  async send(events: SandboxEvent[]): Promise<number[]> {
    const statuses = [];
    for (const event of events) {
      const response = await this.stripe.send(`${this.url}/webhooks/stripe`, event);
      await response.arrayBuffer();
      statuses.push(response.status);
    }
    return statuses;
  }
}
