import type { IncomingHttpHeaders } from 'node:http';
import type { Credentials } from '../accounts/connections.js';
import type { OrderLead, OrderRef, OrderSnapshot } from './order-snapshot.js';
import type { Scanner } from './scan.js';

/** The little that is taken from a webhook. Everything else is fetched. */
export interface IncomingEvent {
  /** The same on every repeat of one delivery. */
  deliveryId: string;
  eventId: string;
  type: string;
  /** The object it is about; null when we have no use for the event. */
  subjectId: string | null;
  /** The id that best ties it to a buyer's orders, whatever its type, so that an erasure can find it. */
  relatedId: string | null;
  livemode: boolean | null;
  email: string | null;
}

export interface FetchRequest extends OrderRef {
  /** Bills whose refunds and disputes must be read even if they are old. */
  inspect: string[] | 'all';
}

export interface Check {
  name: string;
  ok: boolean;
  detail: string;
}

export interface PriceOnSale {
  id: string;
  description: string;
}

export interface Diagnosis {
  checks: Check[];
  prices: PriceOnSale[];
}

/** Reads one connection's provider. Any doubt is thrown, so that it changes nothing. */
export interface ProviderClient {
  /** The orders an event is about, or `too_early` when one may exist in a moment. */
  locate(event: { type: string; subjectId: string }): Promise<OrderLead[] | 'too_early'>;

  /** The order that a checkout became. Empty if there is no such checkout. */
  locateCheckout(id: string): Promise<OrderLead[] | 'too_early'>;

  /** The order first, then any one-time orders that were bought beside it. Empty if nothing was bought. */
  fetchOrder(request: FetchRequest): Promise<OrderSnapshot[]>;

  /** The newest orders behind an email address or any of the provider's ids. */
  lookUp(query: string): Promise<OrderLead[]>;

  scanner(): Scanner;

  prices(): Promise<PriceOnSale[]>;

  /** Tries each kind of read that we need. */
  tryReads(): Promise<Check[]>;

  diagnose(webhookUrls: string[]): Promise<Diagnosis>;
}

export interface Provider {
  /** What a webhook endpoint must send. */
  requiredEvents: string[];

  /** Verifies a webhook's signature on its raw bytes. Throws a 400 problem if it cannot be trusted or read. */
  readWebhook(credentials: Credentials, headers: IncomingHttpHeaders, body: Buffer): IncomingEvent;

  connect(credentials: Credentials, livemode: boolean): ProviderClient;
}
