import { NativeSelect } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import type { Schemas } from '../../api/client';
import { Loaded } from '../../parts/loaded';
import { useCatalog } from './catalog';

export function PlanChoice({ children }: { children?: (plan: Schemas['Plan']) => ReactNode }): ReactNode {
  const [chosen, setChosen] = useState('');
  return (
    <Loaded query={useCatalog()}>
      {({ onSale }) => {
        const plan = onSale.find(({ id }) => id === chosen);
        return (
          <>
            <NativeSelect
              name="plan"
              label="Plan"
              required
              data-autofocus
              value={chosen}
              onChange={(event) => setChosen(event.target.value)}
              description={onSale.length === 0 && 'There are no plans yet. Add one under Products.'}
              data={[
                { value: '', label: 'Choose a plan' },
                ...onSale.map(({ id, label }) => ({ value: id, label })),
              ]}
            />
            {plan && children?.(plan)}
          </>
        );
      }}
    </Loaded>
  );
}
