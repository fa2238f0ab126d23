import { Group, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Schemas } from '../api/client';
import { Empty, Row, Tag, type Tone } from './layout';
import { day, facts } from './wording';

type License = Pick<
  Schemas['OwnLicense'],
  'status' | 'plan' | 'seats' | 'expiresAt' | 'paidThrough' | 'updatesUntil' | 'machines'
>;

export const STATUSES: Record<License['status'], [string, Tone]> = {
  active: ['Active', 'good'],
  past_due: ['Payment overdue', 'warning'],
  pending: ['Awaiting payment', 'plain'],
  suspended: ['Suspended', 'bad'],
  canceled: ['Canceled', 'plain'],
};

export function Status({ of }: { of: License['status'] }): ReactNode {
  const [words, tone] = STATUSES[of];
  return <Tag tone={tone}>{words}</Tag>;
}

export function termsOf({ plan, expiresAt, paidThrough, updatesUntil }: License): string {
  return facts(
    plan,
    paidThrough && `Paid through ${day(paidThrough)}`,
    expiresAt && `Ends ${day(expiresAt)}`,
    updatesUntil && `Updates until ${day(updatesUntil)}`,
  );
}

export const machineName = ({ name }: Schemas['Machine']): string => name ?? 'Unnamed machine';

export function Machines({
  license: { machines, seats },
  action,
}: {
  license: License;
  action: (machine: Schemas['Machine']) => ReactNode;
}): ReactNode {
  const used = machines.filter(({ hasSeat }) => hasSeat).length;
  return (
    <div>
      <Group justify="space-between" mt="xs">
        <Title order={3}>Machines</Title>
        <Text size="sm" c="dimmed">
          {seats === null ? 'No limit on seats' : `${used} of ${seats} in use`}
        </Text>
      </Group>
      {machines.length === 0 ? (
        <Empty>The key is not in use on any machine.</Empty>
      ) : (
        <ul className="rows">
          {machines.map((machine) => (
            <Row
              key={machine.id}
              title={machineName(machine)}
              about={facts(
                machine.airGapped
                  ? `Offline since ${day(machine.activatedAt)}`
                  : `Last seen ${day(machine.lastSeenAt)}`,
                !machine.hasSeat && 'Has no seat',
              )}
            >
              {action(machine)}
            </Row>
          ))}
        </ul>
      )}
    </div>
  );
}
