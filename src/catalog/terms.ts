import { z } from 'zod';

export const seatsField = z.int().min(1).max(1_000_000).nullable();

/** What a plan gives. A grant keeps a copy from the day it was bought. */
export const termsSchema = z.object({
  seats: seatsField.describe('Machines for each unit bought. Null means no limit.'),
  graceDays: z.int().min(0).max(365).describe('How long a license works after a renewal fails.'),
});
export type Terms = z.output<typeof termsSchema>;

export const DEFAULT_TERMS: Terms = { seats: null, graceDays: 14 };

/** Stored terms, with the default for any term that did not exist when they were stored. */
export function readTerms(stored: unknown): Terms {
  return { ...DEFAULT_TERMS, ...(stored as Partial<Terms>) };
}
