import { applyDecorators, HttpCode, SetMetadata } from '@nestjs/common';
import { ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { z } from 'zod';
import { problemSchema } from './problem.js';

export const PUBLIC_ROUTE = 'public-route';

/** Opens a route, or a controller's routes, to callers with no token. All others need one. */
export function Public(): ClassDecorator & MethodDecorator {
  return SetMetadata(PUBLIC_ROUTE, true);
}

/** Sets a route's status, and its entry in the OpenAPI document. */
export function Answers(status: number, summary: string, schema?: z.ZodType): MethodDecorator {
  return applyDecorators(
    HttpCode(status),
    ApiOperation({ summary }),
    ApiResponse({ status, description: summary, standardSchema: schema }),
    ApiResponse({ status: 'default', description: 'An RFC 9457 problem.', standardSchema: problemSchema }),
  );
}
