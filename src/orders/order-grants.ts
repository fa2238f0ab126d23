import type { PriceMap } from '../catalog/catalog.js';
import type { OrderGrant } from '../licenses/grants.js';
import { type GrantLine, lineOf } from '../licenses/rules/grant-lines.js';
import { namesOf, type OrderLine } from '../providers/order-snapshot.js';

/** The grants that an order's lines call for, given those it already has, and the prices that buy nothing yet. */
export function grantsFor(
  orderLines: OrderLine[],
  existing: OrderGrant[],
  { plans, unlicensed }: PriceMap,
): { grants: OrderGrant[]; unmappedPrices: string[] } {
  const byProduct = new Map<string, GrantLine[]>();
  const unmapped = new Set<string>();

  for (const orderLine of orderLines.filter((line) => line.quantity > 0)) {
    const { price, quantity } = orderLine;
    const names = namesOf(orderLine);
    const bought = new Map<string, GrantLine>();
    // Of two plans of one product, the one with the better name is set last.
    for (const name of names.toReversed()) {
      for (const plan of plans)
        if (plan.prices.includes(name)) bought.set(plan.productId, lineOf(plan, quantity, price));
    }
    // A line that was bought before keeps the terms it was bought with, even if its plan is gone.
    for (const grant of existing) {
      const earlier = grant.lines.find((line) => line.price === price);
      if (earlier) bought.set(grant.productId, { ...earlier, quantity });
    }
    if (bought.size === 0 && !names.some((name) => unlicensed.includes(name))) unmapped.add(price);
    for (const [productId, line] of bought)
      byProduct.set(productId, [...(byProduct.get(productId) ?? []), line]);
  }

  const unmappedPrices = [...unmapped];
  const present = [...byProduct].map(([productId, lines]) => ({
    productId,
    lines,
    removed: false,
    unrelatedPrices: unmappedPrices,
  }));
  const absent = existing
    .filter((grant) => !byProduct.has(grant.productId))
    .map((grant) => {
      // A price that we cannot place may be this product's new one, and doubt never revokes.
      const mayHaveMoved = unmappedPrices.some((price) => !grant.unrelatedPrices.includes(price));
      return { ...grant, removed: grant.removed || !mayHaveMoved };
    });
  return { grants: [...present, ...absent], unmappedPrices };
}
