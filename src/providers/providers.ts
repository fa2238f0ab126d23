import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import { Connections } from '../accounts/connections.js';
import { Clock } from '../platform/clock.js';
import { Config } from '../platform/config/config.js';
import type { Connection } from '../platform/database/database.js';
import { Problem } from '../platform/http/problem.js';
import { errorText } from '../platform/text.js';
import type { IncomingEvent, Provider, ProviderClient } from './provider.js';
import { stripeProvider } from './stripe/stripe-provider.js';

/** Finds the provider behind a connection. */
@Injectable()
export class Providers {
  private readonly byName: Record<string, Provider>;
  private readonly clients = new Map<string, { credentials: string; client: ProviderClient }>();

  constructor(
    private readonly connections: Connections,
    config: Config,
    clock: Clock,
  ) {
    this.byName = { stripe: stripeProvider(config.stripeApiBase, clock) };
  }

  readWebhook(connection: Connection, headers: IncomingHttpHeaders, body: Buffer): IncomingEvent {
    return this.named(connection.provider).readWebhook(
      this.connections.credentials(connection),
      headers,
      body,
    );
  }

  client(connection: Connection): ProviderClient {
    const kept = this.clients.get(connection.id);
    if (kept?.credentials === connection.credentials) return kept.client;
    const client = this.named(connection.provider).connect(
      this.connections.credentials(connection),
      connection.livemode,
    );
    this.clients.set(connection.id, { credentials: connection.credentials, client });
    return client;
  }

  named(name: string): Provider {
    const provider = this.byName[name];
    if (!provider) throw new Error(`This version has no provider called ${name}.`);
    return provider;
  }
}

/** For a call that a person is waiting on: the provider's failure, in words that they can act on. */
export function asProblem<T>(call: Promise<T>): Promise<T> {
  return call.catch((error: unknown) => {
    throw new Problem(424, errorText(error));
  });
}
