import { createContext, use } from 'react';
import type { Schemas } from '../api/client';

export type Role = Schemas['StaffMember']['role'];

/** Least first. */
export const ROLES: { value: Role; label: string }[] = [
  { value: 'viewer', label: 'Viewer' },
  { value: 'support', label: 'Support' },
  { value: 'owner', label: 'Owner' },
];

export const StaffSession = createContext<Schemas['StaffSession'] | null>(null);

export const useStaff = (): Schemas['StaffSession'] => use(StaffSession)!;

/** Only decides what to show. The server decides what is allowed. */
export function useMay(): (needed: Role) => boolean {
  const { role } = useStaff();
  const rank = (name: string): number => ROLES.findIndex(({ value }) => value === name);
  return (needed) => role === 'operator' || rank(role) >= rank(needed);
}
