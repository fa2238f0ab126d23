import { Text, TextInput } from '@mantine/core';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { answerOf, api, type Schemas } from '../../api/client';
import { Copyable } from '../../parts/copyable';
import { Panel } from '../../parts/layout';
import { Loaded } from '../../parts/loaded';
import { AskButton, type Question } from '../../parts/questions';
import { day } from '../../parts/wording';

function useStripe(): UseQueryResult<Schemas['StripeConnection']> {
  return useQuery({ queryKey: ['stripe'], queryFn: () => answerOf(api.GET('/v1/connections/stripe')) });
}

function WebhookGuide(): ReactNode {
  return (
    <Loaded query={useStripe()}>
      {({ webhookUrl, requiredEvents }) => (
        <>
          <Text size="sm">
            Stripe needs a webhook endpoint with this address. Add it there under Developers.
          </Text>
          <Copyable text={webhookUrl} what="address" />
          <details>
            <summary>The {requiredEvents.length} events that it must send</summary>
            <Copyable text={requiredEvents.join('\n')} what="events" />
          </details>
        </>
      )}
    </Loaded>
  );
}

export const CONNECT_STRIPE: Question = {
  title: 'Connect Stripe',
  done: 'Stripe is connected.',
  wide: true,
  fields: (
    <>
      <WebhookGuide />
      <TextInput
        name="webhookSecret"
        type="password"
        autoComplete="off"
        label="Signing secret"
        description="From that endpoint’s page. It starts with whsec_."
        required
      />
      <TextInput
        name="secretKey"
        type="password"
        autoComplete="off"
        label="API key"
        description="A restricted key that can only read is enough. Once you connect a live key, test licenses stop working."
        required
      />
    </>
  ),
  run: (entries) =>
    answerOf(
      api.PUT('/v1/connections/stripe', {
        body: { secretKey: entries.text('secretKey'), webhookSecret: entries.text('webhookSecret') },
      }),
    ),
};

export function StripePanel(): ReactNode {
  const stripe = useStripe();
  const { connection, fromSettings = true } = stripe.data ?? {};
  return (
    <Panel
      title="Stripe"
      about={
        stripe.data &&
        (connection
          ? `Connected in ${connection.livemode ? 'live' : 'test'} mode since ${day(connection.startedAt)}.${fromSettings ? ' The keys are in the server’s own settings.' : ''}`
          : 'Not connected yet.')
      }
      actions={
        !fromSettings && (
          <AskButton question={CONNECT_STRIPE}>{connection ? 'Change keys' : undefined}</AskButton>
        )
      }
    >
      <WebhookGuide />
    </Panel>
  );
}
