import type { Ledger } from '../ledger.js';
import { priceShape, productShape } from '../shapes/catalog.js';
import type { Price } from '../wire.js';

export interface PriceOptions {
  /** The product's name. Prices given the same name share a product. */
  product?: string;
  /** In cents. */
  amount?: number;
  /** Makes the price recurring. */
  interval?: 'day' | 'week' | 'month' | 'year';
  intervalCount?: number;
  nickname?: string;
  /** A fixed id, for a price that a plan already names. */
  id?: string;
}

/** A price id, alone or with a quantity. */
export type Line = string | { price: string; quantity?: number };

/** What is bought: one price, or several lines. */
export interface Cart {
  price?: string;
  quantity?: number;
  lines?: readonly Line[];
}

export interface PricedLine {
  price: Price;
  quantity: number;
}

export function createPrice(ledger: Ledger, options: PriceOptions): Price {
  const {
    product: name = 'Example App',
    amount = 2000,
    interval,
    intervalCount = 1,
    nickname = null,
    id,
  } = options;
  if (id && ledger.prices.find(id)) throw new Error(`The price ${id} already exists.`);
  let [product] = ledger.products.where('name', name);
  if (!product) {
    product = ledger.products.add(productShape(ledger.stamp('prod'), name));
    ledger.emit('product.created', product);
  }
  const recurring: Price['recurring'] = interval
    ? {
        interval,
        interval_count: intervalCount,
        meter: null,
        trial_period_days: null,
        usage_type: 'licensed',
      }
    : null;
  const stamp = ledger.stamp('price');
  const price = ledger.prices.add(
    priceShape({ ...stamp, id: id ?? stamp.id }, { product: product.id, recurring, nickname }, amount),
  );
  ledger.emit('price.created', price);
  return price;
}

export function archivePrice(ledger: Ledger, priceId: string): void {
  ledger.change(ledger.prices, priceId, { active: false }, 'price.updated');
}

export function priceCart(ledger: Ledger, { price, quantity, lines = [] }: Cart): PricedLine[] {
  return [...(price ? [{ price, quantity }] : []), ...lines].map((line) =>
    typeof line === 'string' ? priceLine(ledger, line) : priceLine(ledger, line.price, line.quantity),
  );
}

export function priceLine(ledger: Ledger, priceId: string, quantity = 1): PricedLine {
  if (!Number.isInteger(quantity) || quantity < 0)
    throw new Error(`A quantity must be a whole number, not ${quantity}.`);
  return { price: ledger.prices.get(priceId), quantity };
}

export function amountOf({ price, quantity = 1 }: { price: Price; quantity?: number }): number {
  return (price.unit_amount ?? 0) * quantity;
}

export function productName(ledger: Ledger, price: Price): string {
  return ledger.products.get(price.product).name;
}
