import { Button, Container, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { answerOf, api, type Schemas } from '../api/client';
import { usePages } from '../api/queries';
import { airGapQuestion } from '../parts/air-gap';
import { Copyable } from '../parts/copyable';
import { Notice, Panel, Screen } from '../parts/layout';
import { machineName, Machines, Status, termsOf } from '../parts/license';
import { List } from '../parts/loaded';
import { AskButton } from '../parts/questions';
import { SignOut } from '../parts/sign-in';

export function OwnLicenses({
  session: { seller, email, billingUrl },
}: {
  session: Schemas['BuyerSession'];
}): ReactNode {
  const licenses = usePages('licenses', (page) => api.GET('/v1/portal/licenses', page));
  return (
    <Container size={680} py="lg">
      <Group component="header" justify="space-between" mb="xl">
        <Text fw={650}>{seller}</Text>
        <SignOut site="portal" />
      </Group>
      <main>
        <Screen
          title="Your licenses"
          about={email}
          actions={
            billingUrl && (
              <Button component="a" href={billingUrl} size="xs" variant="default">
                Manage billing
              </Button>
            )
          }
        >
          <List
            query={licenses}
            className="cards"
            empty="This address has no licenses. If you bought with another, sign out and enter that one."
          >
            {(license) => (
              <li key={license.id}>
                <OwnLicense license={license} />
              </li>
            )}
          </List>
        </Screen>
      </main>
    </Container>
  );
}

function OwnLicense({ license }: { license: Schemas['OwnLicense'] }): ReactNode {
  const { id, product, status, explanation, key, renewUrl } = license;
  return (
    <Panel title={product} about={termsOf(license)} actions={<Status of={status} />}>
      {status !== 'active' && <Notice tone="warning">{explanation}</Notice>}
      {key ? (
        <Copyable text={key} what="key" />
      ) : (
        <Text size="sm">Your key will be here once the payment arrives.</Text>
      )}
      <Machines
        license={license}
        action={(machine) =>
          machine.airGapped ? (
            <Text size="sm" c="dimmed">
              Ask support to free it
            </Text>
          ) : (
            <AskButton
              aria-label={`Free seat of ${machineName(machine)}`}
              question={{
                title: 'Free seat',
                about: `${product} will stop working on ${machineName(machine)}, and you can use its seat on another machine.`,
                done: 'The seat is free.',
                run: () =>
                  answerOf(
                    api.DELETE('/v1/portal/licenses/{id}/machines/{machineId}', {
                      params: { path: { id, machineId: machine.id } },
                    }),
                  ),
              }}
            />
          )
        }
      />
      <Group gap="xs" mt="xs">
        {renewUrl && (
          <Button component="a" href={renewUrl} size="xs">
            Renew
          </Button>
        )}
        {(status === 'active' || status === 'past_due') && (
          <AskButton
            question={airGapQuestion((body) => answerOf(api.POST('/v1/licenses/air-gap', { body })))}
          />
        )}
      </Group>
    </Panel>
  );
}
