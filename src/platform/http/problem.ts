import { STATUS_CODES } from 'node:http';
import { z } from 'zod';

export const PROBLEM_TYPE = 'application/problem+json';

export const problemSchema = z
  .object({ type: z.string(), title: z.string(), status: z.int(), detail: z.string(), requestId: z.string() })
  .meta({ id: 'Problem' });

/** An error for the caller. Its message names the cause and the next step. */
export class Problem extends Error {
  constructor(
    readonly status: number,
    detail: string,
    readonly headers: Record<string, string> = {},
    /** More members for the body, for a caller that is a program. */
    readonly members: object = {},
  ) {
    super(detail);
  }
}

export function problemBody(
  { status, message, members }: Problem,
  requestId: string,
): z.output<typeof problemSchema> {
  return {
    type: 'about:blank',
    title: STATUS_CODES[status] ?? 'Error',
    status,
    detail: message,
    requestId,
    ...members,
  };
}

/** The row, or a 404 that says what was looked for. */
export function found<T>(row: T | null | undefined, noun: string): T {
  if (row === null || row === undefined) throw new Problem(404, `There is no ${noun} with that id.`);
  return row;
}

export function overloaded(): Problem {
  return new Problem(503, 'The server has more requests in hand than it can hold. Try again shortly.', {
    'retry-after': '1',
  });
}
