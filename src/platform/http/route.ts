import { applyDecorators, HttpCode, SetMetadata } from '@nestjs/common';
import { ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { z } from 'zod';
import { problemSchema } from './problem.js';

export const PUBLIC_ROUTE = 'public-route';

/** Opens a route, or a controller's routes, to callers with no token. All others need one. */
export function Public(): ClassDecorator & MethodDecorator {
  return SetMetadata(PUBLIC_ROUTE, true);
}

/** JSON of some shape, text of a media type, or a redirect. */
type Answer = z.ZodType | 'text/plain' | 'text/html' | 'redirect';

/** Sets a route's status, and its entry in the OpenAPI document. */
export function Answers(status: number, summary: string, answer?: Answer): MethodDecorator {
  return applyDecorators(
    HttpCode(status),
    ApiOperation({ summary }),
    ApiResponse({ status, description: summary, ...described(answer) }),
    ApiResponse({ status: 'default', description: 'An RFC 9457 problem.', standardSchema: problemSchema }),
  );
}

function described(answer: Answer | undefined): object {
  const text = { schema: { type: 'string' } };
  if (answer === 'redirect') return { headers: { Location: text } };
  return typeof answer === 'string' ? { content: { [answer]: text } } : { standardSchema: answer };
}
