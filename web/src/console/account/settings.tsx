import { Checkbox, SimpleGrid, TextInput } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { answerOf, api, type Schemas } from '../../api/client';
import { ActionButton, type Entries, Form } from '../../parts/actions';
import { Copyable } from '../../parts/copyable';
import { Panel, Row, Screen, Tag } from '../../parts/layout';
import { Loaded } from '../../parts/loaded';

function save(entries: Entries): Promise<unknown> {
  const body = {
    name: entries.text('name'),
    senderName: entries.text('senderName') || null,
    replyTo: entries.text('replyTo') || null,
    alertEmail: entries.text('alertEmail') || null,
    billingUrl: entries.text('billingUrl') || null,
    eventRetentionDays: entries.number('eventRetentionDays'),
    notifyPaymentProblem: entries.checked('notifyPaymentProblem'),
    notifyAccessEnded: entries.checked('notifyAccessEnded'),
  };
  return answerOf(api.PATCH('/v1/settings', { body }));
}

export function Settings(): ReactNode {
  const settings = useQuery({
    queryKey: ['settings'],
    gcTime: 0,
    queryFn: () => answerOf(api.GET('/v1/settings')),
  });
  return (
    <Screen title="Settings">
      <Panel title="Your shop">
        <Loaded query={settings}>
          {(saved) => (
            <Form submit="Save settings" done="The settings are saved." run={save}>
              <SimpleGrid cols={{ base: 1, sm: 2 }}>
                <TextInput
                  name="name"
                  label="Name"
                  description="Buyers see it in the portal."
                  defaultValue={saved.name}
                  required
                />
                <TextInput
                  name="billingUrl"
                  type="url"
                  label="Billing page"
                  description="Where buyers see their invoices and change their card."
                  defaultValue={saved.billingUrl ?? ''}
                />
                <TextInput
                  name="senderName"
                  label="Sender name"
                  description="Who your emails say they are from."
                  placeholder="The default"
                  defaultValue={saved.senderName ?? ''}
                />
                <TextInput
                  name="replyTo"
                  type="email"
                  label="Reply address"
                  description="Where buyers’ replies go."
                  placeholder="The address that sends the keys"
                  defaultValue={saved.replyTo ?? ''}
                />
                <TextInput
                  name="alertEmail"
                  type="email"
                  label="Send alerts to"
                  description="Gets an email when something needs attention."
                  placeholder="The default"
                  defaultValue={saved.alertEmail ?? ''}
                />
                <TextInput
                  name="eventRetentionDays"
                  type="number"
                  min={1}
                  label="Keep webhooks for (days)"
                  description="Older ones are deleted. Orders and licenses stay."
                  placeholder="For ever"
                  defaultValue={saved.eventRetentionDays ?? ''}
                />
              </SimpleGrid>
              <Checkbox
                name="notifyPaymentProblem"
                label="Email buyers when a payment is overdue"
                defaultChecked={saved.notifyPaymentProblem}
              />
              <Checkbox
                name="notifyAccessEnded"
                label="Email buyers when their access ends"
                defaultChecked={saved.notifyAccessEnded}
              />
            </Form>
          )}
        </Loaded>
      </Panel>
      <Panel
        title="Buyer portal"
        about="Link to it from your site. Buyers find their keys and free their seats there."
      >
        <Loaded query={settings}>{({ portalUrl }) => <Copyable text={portalUrl} what="link" />}</Loaded>
      </Panel>
      <Health />
    </Screen>
  );
}

function Health(): ReactNode {
  const [report, setReport] = useState<Schemas['DoctorReport']>();
  return (
    <Panel
      title="Health"
      about="Tries the database, the mail server and each connection."
      actions={
        <ActionButton run={async () => setReport(await answerOf(api.GET('/v1/doctor')))}>
          Run the checks
        </ActionButton>
      }
    >
      {report && (
        <ul className="rows">
          {report.checks.map(({ name, ok, detail }) => (
            <Row key={name} title={name} about={detail}>
              <Tag tone={ok ? 'good' : 'bad'}>{ok ? 'Passed' : 'Failed'}</Tag>
            </Row>
          ))}
        </ul>
      )}
    </Panel>
  );
}
