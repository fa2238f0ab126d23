import { Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { answerOf, api, byId, type Schemas } from '../../api/client';
import { pace, usePages } from '../../api/queries';
import { ActionButton } from '../../parts/actions';
import { Empty, Notice, Panel, Row } from '../../parts/layout';
import { List, Loaded } from '../../parts/loaded';
import { counted, moment } from '../../parts/wording';
import { BuyerLink } from '../buyer-link';
import { useMay } from '../roles';

export function Reconciliation(): ReactNode {
  const may = useMay();
  const latest = useQuery({
    queryKey: ['reconciliation'],
    queryFn: async () =>
      (await answerOf(api.GET('/v1/reconciliations', { params: { query: { limit: 1 } } }))).data[0] ?? null,
    refetchInterval: ({ state: { data: run } }) => pace(!!run && !run.finishedAt && !run.error),
  });
  return (
    <Panel
      title="Reconciliation"
      about="Each night Keyonce compares its orders with Stripe’s, and catches up on any that it missed."
      actions={
        may('support') && (
          <ActionButton
            done="The check has started."
            run={() => answerOf(api.POST('/v1/reconciliations', { body: {} }))}
          >
            Reconcile now
          </ActionButton>
        )
      }
    >
      <Loaded query={latest}>
        {(run) => (run ? <Run run={run} /> : <Empty>It has not run yet.</Empty>)}
      </Loaded>
    </Panel>
  );
}

function Run({ run: { id, error, finishedAt, differences } }: { run: Schemas['Reconciliation'] }): ReactNode {
  if (!finishedAt) return <Notice tone={error ? 'bad' : 'plain'}>{error ?? 'Checking with Stripe…'}</Notice>;
  return (
    <>
      <Text size="sm" role="status">
        Last run {moment(finishedAt)}:{' '}
        {differences > 0 ? `${counted(differences, 'order')} out of date.` : 'everything matched.'}
      </Text>
      {differences > 0 && <Differences runId={id} />}
    </>
  );
}

function Differences({ runId }: { runId: string }): ReactNode {
  const differences = usePages(runId, ({ params }) =>
    api.GET('/v1/reconciliations/{id}/differences', { params: { ...params, ...byId(runId).params } }),
  );
  return (
    <List query={differences} empty="Their details are no longer kept.">
      {({ id, reason, decision, orderId }) => (
        <Row key={id} title={reason} about={decision}>
          {orderId && <BuyerLink id={orderId}>Open buyer</BuyerLink>}
        </Row>
      )}
    </List>
  );
}
