import { readTerms, type Terms } from '../../catalog/terms.js';

/** One line of a grant, with its plan as it stood when the line was bought. */
export type GrantLine = {
  /** Null when it was not bought through a provider. */
  price: string | null;
  quantity: number;
  planId: string;
  plan: string;
  terms: Terms;
};

export type Bought = Omit<GrantLine, 'price'>;

export function readLines(stored: unknown): GrantLine[] {
  return (stored as GrantLine[]).map((line) => ({ ...line, terms: readTerms(line.terms) }));
}

export function lineOf(
  plan: { id: string; name: string; terms: unknown },
  quantity: number,
  price: string | null,
): GrantLine {
  return { price, quantity, planId: plan.id, plan: plan.name, terms: readTerms(plan.terms) };
}

/** Quantity multiplies seats. Several lines add their seats, and take the better of each other term. */
export function combine(lines: GrantLine[]): Bought {
  return lines
    .map(({ quantity, planId, plan, terms }) => ({
      quantity,
      planId,
      plan,
      terms: { ...terms, seats: terms.seats === null ? null : terms.seats * quantity },
    }))
    .reduce((sum, line) => ({
      ...sum,
      quantity: sum.quantity + line.quantity,
      terms: {
        seats:
          sum.terms.seats === null || line.terms.seats === null ? null : sum.terms.seats + line.terms.seats,
        graceDays: Math.max(sum.terms.graceDays, line.terms.graceDays),
      },
    }));
}
