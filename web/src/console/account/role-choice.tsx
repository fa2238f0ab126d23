import { NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Entries } from '../../parts/actions';
import { type Role, ROLES } from '../roles';

export function RoleChoice({ role = 'support' }: { role?: Role }): ReactNode {
  return (
    <NativeSelect
      name="role"
      label="Role"
      data={ROLES}
      defaultValue={role}
      description="A viewer can only look. Support can help buyers. An owner can do everything."
    />
  );
}

export const chosenRole = (entries: Entries): Role => entries.text('role') as Role;

export const roleName = (role: Role): string | undefined => ROLES.find(({ value }) => value === role)?.label;
