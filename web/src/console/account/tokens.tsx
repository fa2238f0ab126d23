import { Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { answerOf, api, byId } from '../../api/client';
import { usePages } from '../../api/queries';
import { Copyable } from '../../parts/copyable';
import { Panel, Row, Screen, Tag } from '../../parts/layout';
import { List } from '../../parts/loaded';
import { AskButton, type Question } from '../../parts/questions';
import { day, facts } from '../../parts/wording';
import { chosenRole, RoleChoice, roleName } from './role-choice';

const MAKE: Question = {
  title: 'Make a token',
  fields: (
    <>
      <TextInput name="name" label="What it is for" placeholder="Help desk" required data-autofocus />
      <RoleChoice role="viewer" />
    </>
  ),
  run: async (entries) => {
    const { token } = await answerOf(
      api.POST('/v1/tokens', { body: { name: entries.text('name'), role: chosenRole(entries) } }),
    );
    return (
      <>
        <Text size="sm">Copy it now. It cannot be shown again.</Text>
        <Copyable text={token} what="token" />
      </>
    );
  },
};

export function Tokens(): ReactNode {
  const tokens = usePages('tokens', (page) => api.GET('/v1/tokens', page));
  return (
    <Screen
      title="API tokens"
      about="For your scripts and the command line. Never put one in an app that you ship."
      actions={<AskButton variant="filled" question={MAKE} />}
    >
      <Panel title="Tokens">
        <List query={tokens} empty="No tokens yet.">
          {({ id, name, role, createdAt, revokedAt }) => (
            <Row key={id} title={name} about={facts(roleName(role), `Made ${day(createdAt)}`)}>
              {revokedAt ? (
                <Tag tone="plain">Revoked {day(revokedAt)}</Tag>
              ) : (
                <AskButton
                  question={{
                    title: 'Revoke',
                    about: `Whatever uses “${name}” stops working at once.`,
                    danger: true,
                    done: 'The token is revoked.',
                    run: () => answerOf(api.DELETE('/v1/tokens/{id}', byId(id))),
                  }}
                />
              )}
            </Row>
          )}
        </List>
      </Panel>
    </Screen>
  );
}
