import { type ReactNode, useState } from 'react';
import type { Entries } from '../../parts/actions';

/** The same for as long as a dialog is open, so that trying again after a lost answer issues nothing twice. */
export function RequestKey(): ReactNode {
  // randomUUID is missing on a page served over plain HTTP.
  const [key] = useState(() => crypto.getRandomValues(new Uint32Array(4)).join('-'));
  return <input type="hidden" name="requestKey" value={key} />;
}

export function onlyOnce(entries: Entries): { headers: Record<string, string> } {
  return { headers: { 'idempotency-key': entries.text('requestKey') } };
}
