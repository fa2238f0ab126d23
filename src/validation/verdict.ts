import { z } from 'zod';
import { canonicalKey, keyForm } from '../keys/key-format.js';
import { publicLicense, publicLicenseView } from '../licenses/license-view.js';
import { phaseAt, type Timeline } from '../licenses/rules/timeline.js';
import { TRANSITIONS } from '../licenses/rules/transitions.js';

const CODES = [
  'valid',
  'past_due',
  'not_found',
  'mistyped',
  'pending',
  'suspended',
  'canceled',
  'expired',
  'test_mode',
  'not_activated',
  'seats_exhausted',
  'update_not_covered',
] as const;
export type Code = (typeof CODES)[number];

export const verdictView = z
  .object({
    valid: z.boolean(),
    code: z.enum(CODES),
    message: z.string().describe('Fit to show to the buyer.'),
    license: publicLicenseView.optional(),
  })
  .meta({ id: 'Verdict' });
export type Verdict = z.output<typeof verdictView>;

/** What the database knows about a key. */
export interface KeyRecord {
  id: string;
  productId: string;
  timeline: Timeline;
  replaced: boolean;
  /** Bought in test mode, by an account that has since gone live. */
  leftFromTesting: boolean;
}

/** The policy, in order of priority. */
export function verdict(key: string, record: KeyRecord | undefined, now: number): Verdict {
  if (!record) {
    return keyForm(canonicalKey(key)) === 'mistyped'
      ? {
          valid: false,
          code: 'mistyped',
          message: 'This key has a typing mistake. Copy it again from your email.',
        }
      : { valid: false, code: 'not_found', message: 'This is not a key for this product.' };
  }
  // Whoever holds a replaced key learns nothing more about the license.
  if (record.replaced) {
    return {
      valid: false,
      code: 'canceled',
      message: 'This key has been replaced. Use the newest one that you were sent.',
    };
  }

  const license = publicLicense(record, now);
  const answer = (code: Code, message: string): Verdict => ({
    valid: code === 'valid' || code === 'past_due',
    code,
    message,
    license,
  });
  const { status, cause } = phaseAt(record.timeline, now);
  const why = TRANSITIONS[cause].text;

  if (record.leftFromTesting) return answer('test_mode', 'This key comes from a test purchase.');
  if (status === 'canceled') return answer('canceled', `This license is no longer valid. ${why}`);
  if (status === 'suspended') return answer('suspended', `This license is suspended. ${why}`);
  if (status === 'pending') return answer('pending', 'This license starts as soon as the payment arrives.');
  if (status === 'past_due')
    return answer(
      'past_due',
      'A payment is overdue. Please update your payment method to keep your license.',
    );
  return answer('valid', 'This license is valid.');
}
