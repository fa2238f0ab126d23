import { z } from 'zod';
import { EMAIL_ADDRESS } from '../text.js';

export const idField = z.string().trim().min(1).max(255);

export const nameField = z
  .string()
  .trim()
  .min(1)
  .max(200)
  // Names reach terminals and mail headers. A NUL is left to the check that names it.
  .refine((value) => !/(?!\0)\p{Cc}/u.test(value), 'should be one line, with no control characters');

export const emailField = z
  .string()
  .trim()
  .max(254)
  .refine((value) => EMAIL_ADDRESS.test(value), 'should be one email address, such as buyer@example.com');

export const timeField = z.iso.datetime({ offset: true });

/** Somewhere to send a browser. */
export const linkField = z.url({ protocol: /^https?$/ }).max(2000);
