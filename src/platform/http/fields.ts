import { z } from 'zod';
import { EMAIL_ADDRESS } from '../text.js';

export const idField = z.string().trim().min(1).max(255);

export const nameField = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .regex(/^[^\r\n]*$/, 'should be one line');

export const emailField = z
  .string()
  .trim()
  .max(254)
  .refine((value) => EMAIL_ADDRESS.test(value), 'should be one email address, such as buyer@example.com');

export const timeField = z.iso.datetime({ offset: true });
