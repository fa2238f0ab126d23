import type { ReactNode } from 'react';
import { Notice } from '../../parts/layout';
import { usePriceFailures } from './catalog';

export function PriceFailures(): ReactNode {
  const failures = usePriceFailures();
  return failures.length > 0 && <Notice tone="bad">Some prices are missing. {failures.join(' ')}</Notice>;
}
