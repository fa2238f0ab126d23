import { z } from 'zod';
import { text } from './fields.js';

const id = z.string().optional().catch(undefined);
const event = z.object({ data: z.object({ object: z.object({ customer: id, payment_intent: id, id }) }) });

/** The id that best ties a verified event of any type to a buyer's orders, whether or not it has their address. */
export function relatedIdOf(body: Buffer): string | null {
  const object = event.safeParse(JSON.parse(body.toString())).data?.data.object;
  return text(object?.customer ?? object?.payment_intent ?? object?.id);
}
