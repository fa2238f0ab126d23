import type { ReactNode } from 'react';
import { Screen } from '../../parts/layout';
import { AskButton } from '../../parts/questions';
import { useMay } from '../roles';
import { ADD_ENDPOINT, Endpoints } from './endpoints';
import { Messages } from './messages';

export function Webhooks(): ReactNode {
  const may = useMay();
  return (
    <Screen
      title="Webhooks"
      about="Tell your own systems, such as a CRM, when a license is issued, changed or activated."
      actions={may('owner') && <AskButton variant="filled" question={ADD_ENDPOINT} />}
    >
      <Endpoints />
      <Messages />
    </Screen>
  );
}
