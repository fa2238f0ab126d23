import type Stripe from 'stripe';
import type { OrderSnapshot } from '../order-snapshot.js';
import type { FetchRequest } from '../provider.js';
import { fetchSession } from './fetch-session.js';
import { fetchSubscription } from './fetch-subscription.js';
import { idOf, person } from './fields.js';
import { invoiceOrder, readInvoice } from './invoices.js';

export async function fetchOrder(stripe: Stripe, request: FetchRequest): Promise<OrderSnapshot[]> {
  if (request.type === 'subscription') return fetchSubscription(stripe, request);
  if (request.type === 'session') return fetchSession(stripe, request.id);
  return fetchStandaloneInvoice(stripe, request.id);
}

async function fetchStandaloneInvoice(stripe: Stripe, id: string): Promise<OrderSnapshot[]> {
  const invoice = await stripe.invoices.retrieve(id);
  if (invoice.status === 'draft') return [];
  const order = invoiceOrder(await readInvoice(stripe, invoice, true));
  if (order.buyer.email || !invoice.customer) return [order];
  // An invoice's email freezes when it is finalized; the seller may have added one since.
  const customer = await stripe.customers.retrieve(idOf(invoice.customer));
  return [{ ...order, customer: customer.deleted ? null : person(customer) }];
}
