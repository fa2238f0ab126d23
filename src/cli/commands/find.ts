import type { Command } from 'commander';
import type { Finding } from '../../findings/finding.js';
import type { SearchResults } from '../../support/search.controller.js';
import type { EventView, LicenseView, OrderView } from '../../support/views.js';
import { overApi } from '../action.js';
import type { ApiClient } from '../api-client.js';
import { indent, type Output, table, when } from '../terminal.js';
import { describeFinding } from './findings.js';

const SEARCH_LIMIT = 50;

const OUTCOMES: Record<EventView['outcome'], string> = {
  received: 'not processed yet',
  unused: 'a type that Keyonce does not use',
  wrong_mode: "not acted on: its mode (test or live) is not the API key's",
  no_order: 'belongs to no order',
  matched: 'matched to its order',
};

export function addFind(program: Command): void {
  program
    .command('find <email|key|id>')
    .description("show a buyer's licenses, orders and events, and why a payment has no license")
    .action(overApi(find));
}

export async function search(api: ApiClient, query: string): Promise<SearchResults> {
  const results = await api.call<SearchResults>('POST', '/v1/search', { query });
  // The search stops at its limit, and the lists go on. Anything else may be a key, which stays out of URLs.
  const filter = query.includes('@')
    ? { email: query }
    : /^\s*[a-z]+_/.test(query)
      ? { orderId: query }
      : undefined;
  const whole = async <Row>(route: string, rows: Row[]): Promise<Row[]> =>
    filter && rows.length >= SEARCH_LIMIT ? api.list<Row>(route, filter) : rows;
  return {
    licenses: await whole('/v1/licenses', results.licenses),
    orders: await whole('/v1/orders', results.orders),
    events: await whole('/v1/events', results.events),
  };
}

async function find(api: ApiClient, query: string): Promise<Output> {
  const { licenses, events, ...results } = await search(api, query);
  const ids = [...licenses, ...results.orders, ...events].map(({ id }) => id);
  if (ids.length === 0) {
    return {
      json: { licenses, orders: [], events, findings: [] },
      lines: [
        'Nothing matches. Try another address, or the id of the payment in Stripe.',
        'If Stripe has the payment, its webhook may not have arrived: run keyonce doctor.',
      ],
    };
  }
  const ignored = new Set((await api.list<{ id: string }>('/v1/unlicensed-prices')).map(({ id }) => id));
  const orders = results.orders.map((order) => ({
    ...order,
    whyNoLicense: whyNoLicense(order, licenses, ignored),
  }));
  // A finding's id ends with that of the license, order or event that it is about.
  const findings = (await api.list<Finding>('/v1/findings')).filter((finding) =>
    ids.some((id) => finding.id.endsWith(id)),
  );
  const sections = [
    ...licenses.map(describeLicense),
    ...orders.map(describeOrder),
    ...(events.length > 0 ? [['Events', ...indent(table(events.map(eventRow)))]] : []),
    ...findings.map(describeFinding),
  ];
  return {
    json: { licenses, orders, events, findings },
    lines: sections.flatMap((lines) => ['', ...lines]).slice(1),
  };
}

function whyNoLicense(order: OrderView, licenses: LicenseView[], ignored: Set<string>): string | null {
  const licensed = licenses.some(({ orderId }) => orderId === order.id);
  if (!order.syncedAt && !licensed)
    return `It has not been fetched from Stripe yet. Try now: keyonce sync ${order.id}`;
  if (order.beforeStartDate && !licensed)
    return `It was paid before Keyonce was connected. Issue it with: keyonce backfill ${order.id}`;
  // One line of a cart can lack a plan while another has its license.
  if (order.unmappedPrices.length > 0) {
    const prices = order.unmappedPrices.join(',');
    return `No plan has ${prices}. Map it with: keyonce plans change <plan> --add-price ${prices}`;
  }
  if (licensed) return null;
  return order.lines.length > 0 && order.lines.every(({ price }) => ignored.has(price))
    ? 'Its prices are marked as not licensed. See: keyonce prices'
    : `Stripe showed no completed purchase of a licensed price. If that has changed: keyonce sync ${order.id}`;
}

function describeLicense(license: LicenseView): string[] {
  return [
    `License ${license.id}${license.testMode ? ' (test mode)' : ''}`,
    ...facts({
      State: `${license.status}. ${license.explanation}`,
      Product: `${license.product}, ${license.plan}`,
      Seats: `${license.seats ?? 'unlimited'} (quantity ${license.quantity})`,
      Owner: buyer(license),
      Key: license.keySentAt ? `mailed ${when(license.keySentAt)}` : 'not mailed',
      Expires: license.expiresAt && when(license.expiresAt),
      Order: license.providerOrderId,
    }),
  ];
}

function describeOrder(order: OrderView & { whyNoLicense: string | null }): string[] {
  return [
    `Order ${order.id}`,
    ...facts({
      Stripe: order.providerOrderId,
      Buyer: order.syncedAt && buyer(order),
      Placed: order.placedAt && when(order.placedAt),
      Bought: order.lines.map((line) => `${line.quantity} x ${line.description ?? line.price}`).join(', '),
      'No license': order.whyNoLicense,
    }),
  ];
}

function eventRow({ providerEventId, type, receivedAt, deliveries, outcome }: EventView): string[] {
  const repeats = deliveries > 1 ? `; arrived ${deliveries} times` : '';
  return [providerEventId, type, when(receivedAt), OUTCOMES[outcome] + repeats];
}

function buyer({ name, email }: { name: string | null; email: string | null }): string {
  return `${email ?? 'no email address'}${name ? ` (${name})` : ''}`;
}

function facts(values: Record<string, string | null>): string[] {
  return indent(table(Object.entries(values).flatMap(([label, value]) => (value ? [[label, value]] : []))));
}
