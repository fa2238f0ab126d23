import { SimpleGrid, Tabs, Text, Textarea, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { answerOf, api, type Schemas } from '../../api/client';
import { Form } from '../../parts/actions';
import { Panel, Screen } from '../../parts/layout';
import { Loaded } from '../../parts/loaded';
import { AskButton, type Question } from '../../parts/questions';
import { useStaff } from '../roles';
import { EmailPreview } from './email-preview';

type Template = Schemas['EmailTemplate'];

const NAMES: Record<Template['kind'], string> = {
  key: 'License key',
  payment_problem: 'Payment overdue',
  access_ended: 'Access ended',
};

export function testEmailQuestion(kind: Template['kind'], to: string): Question {
  return {
    title: 'Send a test email',
    submit: 'Send',
    about: 'It has the saved wording, and made-up details.',
    done: 'The mail server accepted the test email.',
    fields: <TextInput name="to" type="email" label="Send to" defaultValue={to} required data-autofocus />,
    run: (entries) =>
      answerOf(
        api.POST('/v1/templates/{kind}/test', {
          params: { path: { kind } },
          body: { to: entries.text('to') },
        }),
      ),
  };
}

export function Emails(): ReactNode {
  const templates = useQuery({
    queryKey: ['templates'],
    gcTime: 0,
    queryFn: () => answerOf(api.GET('/v1/templates')),
  });
  return (
    <Screen title="Emails" about="The wording of what buyers get.">
      <Loaded query={templates}>
        {({ data }) => (
          <Tabs defaultValue="key">
            <Tabs.List mb="md">
              {data.map(({ kind }) => (
                <Tabs.Tab key={kind} value={kind} px="sm">
                  {NAMES[kind]}
                </Tabs.Tab>
              ))}
            </Tabs.List>
            {data.map((template) => (
              <Tabs.Panel key={template.kind} value={template.kind}>
                <Editor template={template} />
              </Tabs.Panel>
            ))}
          </Tabs>
        )}
      </Loaded>
    </Screen>
  );
}

function Editor({
  template: { kind, subject, body, custom, placeholders },
}: {
  template: Template;
}): ReactNode {
  const { actor } = useStaff();
  const at = { params: { path: { kind } } };
  const [draft, setDraft] = useState({ subject, body });
  const [settled] = useDebouncedValue(draft, 300);
  const preview = useQuery({
    queryKey: ['preview', kind, settled],
    placeholderData: keepPreviousData,
    queryFn: () => answerOf(api.POST('/v1/templates/{kind}/preview', { ...at, body: settled })),
  });
  const reset: Question = {
    title: 'Use the default',
    about: 'Your own wording of this email will be lost.',
    done: 'The default wording is back.',
    danger: true,
    run: async () => {
      const standard = await answerOf(api.DELETE('/v1/templates/{kind}', at));
      setDraft({ subject: standard.subject, body: standard.body });
    },
  };
  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      <Panel title="Wording">
        <Form
          submit="Save wording"
          done="The wording is saved."
          run={() => answerOf(api.PUT('/v1/templates/{kind}', { ...at, body: draft }))}
          beside={custom && <AskButton size="sm" question={reset} />}
        >
          <TextInput
            label="Subject"
            required
            value={draft.subject}
            onChange={({ target }) => setDraft({ ...draft, subject: target.value })}
          />
          <Textarea
            label="Message"
            required
            rows={14}
            resize="vertical"
            value={draft.body}
            onChange={({ target }) => setDraft({ ...draft, body: target.value })}
          />
          <Text size="xs" c="dimmed">
            These are filled in for each buyer: {placeholders.map((name) => `{{${name}}}`).join(', ')}
          </Text>
        </Form>
      </Panel>
      <Panel title="Preview" actions={<AskButton question={testEmailQuestion(kind, actor)} />}>
        <Loaded query={preview}>
          {(email) => (
            <>
              <Text size="sm" fw={600}>
                {email.subject}
              </Text>
              <EmailPreview html={email.html} />
            </>
          )}
        </Loaded>
      </Panel>
    </SimpleGrid>
  );
}
