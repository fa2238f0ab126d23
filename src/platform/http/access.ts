import { applyDecorators, SetMetadata } from '@nestjs/common';
import { ApiExtension } from '@nestjs/swagger';

/** Least first. Each may do all that those before it may; `operator` is the holder of ADMIN_TOKEN. */
export const RANKS = ['viewer', 'support', 'owner', 'operator'] as const;
export type Rank = (typeof RANKS)[number];

export type Access = 'public' | 'buyer' | Rank;

export const ACCESS = 'access';

/** Who may call a route, or a controller's routes. One that does not say is for owners. */
export function Allow(access: Access): ClassDecorator & MethodDecorator {
  return applyDecorators(SetMetadata(ACCESS, access), ApiExtension('x-access', access));
}

export function hasRank(held: Rank, needed: Rank): boolean {
  return RANKS.indexOf(held) >= RANKS.indexOf(needed);
}
