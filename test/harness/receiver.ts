import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import type { Storefront } from './storefront.js';

export interface Arrival {
  id: string;
  headers: Record<string, string>;
  body: string;
  /** By the official library, with the receiver's `secret`. */
  verified: boolean;
}

type Reply = (response: ServerResponse, arrival: Arrival) => unknown;

/** A seller's CRM on a loopback port. It checks each signature, and keeps one record for each `webhook-id`. */
export class Receiver {
  readonly arrivals: Arrival[] = [];
  readonly records = new Map<string, any>();
  connections = 0;
  endpointId = '';
  secret = '';
  /** Called after the record has been committed. */
  reply: Reply = accept;
  private readonly server = createServer((request, response) => void this.receive(request, response));

  private constructor(private readonly shop: Storefront) {
    this.server.on('connection', () => this.connections++);
  }

  static async start(shop: Storefront) {
    const receiver = new Receiver(shop);
    await once(receiver.server.listen(0, '127.0.0.1'), 'listening');
    return receiver;
  }

  get port() {
    return (this.server.address() as AddressInfo).port;
  }

  get url() {
    return `http://127.0.0.1:${this.port}/hooks`;
  }

  /** Adds it as an endpoint, which needs ALLOW_PRIVATE_WEBHOOK_URLS. */
  async register(settings: object = {}, api = this.shop.api) {
    const { id, secret } = await api.post('/v1/webhook-endpoints', { url: this.url, ...settings });
    [this.endpointId, this.secret] = [id, secret];
    return this;
  }

  /** The records of one license, by sequence number. */
  about(licenseId: string) {
    return [...this.records.values()]
      .filter(({ data }) => data.license?.id === licenseId)
      .toSorted((a, b) => a.data.sequence - b.data.sequence);
  }

  verifies({ body, headers }: Pick<Arrival, 'body' | 'headers'>, secret = this.secret) {
    // The library reads the real clock, and the shop's may have jumped.
    const [realNow, shopNow] = [Date.now, this.shop.clock.now().getTime()];
    Date.now = () => shopNow;
    try {
      new Webhook(secret).verify(body, headers);
      return true;
    } catch {
      return false;
    } finally {
      Date.now = realNow;
    }
  }

  async close() {
    this.server.close().closeAllConnections();
    await once(this.server, 'close');
  }

  private async receive(request: IncomingMessage, response: ServerResponse) {
    const headers = request.headers as Record<string, string>;
    const body = (await buffer(request)).toString();
    const arrival = {
      id: headers['webhook-id'] ?? '',
      headers,
      body,
      verified: this.verifies({ body, headers }),
    };
    this.arrivals.push(arrival);
    if (!arrival.verified) return void response.writeHead(401).end('Bad signature');
    if (!this.records.has(arrival.id)) this.records.set(arrival.id, JSON.parse(body));
    await this.reply(response, arrival);
  }
}

export function accept(response: ServerResponse) {
  response.end('Thanks');
}

export function refuse(status: number, body = ''): Reply {
  return (response) => response.writeHead(status).end(body);
}

/** Gives a way to start registered receivers. Each is closed, and its endpoint removed, when its test ends. */
export function useReceivers(shop: Storefront) {
  const started: Receiver[] = [];
  afterEach(async () => {
    for (const receiver of started.splice(0)) {
      await shop.api.call('DELETE', `/v1/webhook-endpoints/${receiver.endpointId}`);
      await receiver.close();
    }
  });
  return async (settings: object = {}, api = shop.api) => {
    const receiver = await Receiver.start(shop);
    started.push(receiver);
    return receiver.register(settings, api);
  };
}
