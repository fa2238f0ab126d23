import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';

/** Takes the id of any license, order or event of the buyer's. */
export function BuyerLink({ id, children }: { id: string; children: ReactNode }): ReactNode {
  return (
    <Anchor component={Link} href={`/buyers/${id}`} size="sm" fw={500}>
      {children}
    </Anchor>
  );
}
