import { type CanActivate, createParamDecorator, type ExecutionContext, Injectable } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyRequest } from 'fastify';
import { Problem } from '../platform/http/problem.js';
import { PUBLIC_ROUTE } from '../platform/http/route.js';
import { type Identity, Tokens } from './tokens.js';

/** Who is calling a staff route. */
export interface Staff extends Identity {
  requestId: string;
}

const callers = new WeakMap<FastifyRequest, Staff>();

export const Caller = createParamDecorator((_: unknown, context: ExecutionContext) =>
  callers.get(context.switchToHttp().getRequest<FastifyRequest>()),
);

/** Guards every route that is not marked `@Public()`, so a new route starts closed. */
@Injectable()
export class StaffGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly tokens: Tokens,
  ) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    if (this.reflector.getAllAndOverride<boolean>(PUBLIC_ROUTE, [context.getHandler(), context.getClass()]))
      return true;
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const token = /^Bearer +(\S+)$/i.exec(request.headers.authorization ?? '')?.[1];
    const identity = token && (await this.tokens.identify(token));
    if (!identity) {
      const detail = token
        ? 'That token is not valid.'
        : 'This route needs the header "Authorization: Bearer <token>".';
      throw new Problem(401, detail, { 'www-authenticate': 'Bearer' });
    }
    callers.set(request, { ...identity, requestId: request.id });
    return true;
  }
}
