import { Checkbox, NativeSelect, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { answerOf, api, byId, type Schemas } from '../../api/client';
import type { Entries } from '../../parts/actions';
import { airGapQuestion } from '../../parts/air-gap';
import { machineName } from '../../parts/license';
import type { Question } from '../../parts/questions';
import { day } from '../../parts/wording';
import type { Role } from '../roles';

export type License = Schemas['Buyer']['licenses'][number];
export type StaffQuestion = Question & { role: Role; applies?: boolean };

type Deed =
  | 'readdress'
  | 'extend'
  | 'endExtension'
  | 'seats'
  | 'airGap'
  | 'keep'
  | 'reinstate'
  | 'transfer'
  | 'replaceKey'
  | 'suspend'
  | 'revoke';

const withReason = (fields?: ReactNode): ReactNode => (
  <>
    {fields}
    <TextInput
      name="reason"
      label="Reason"
      description="Kept in the history. The buyer never sees it."
      maxLength={500}
      pattern=".*\S.*"
      required
      data-autofocus
    />
  </>
);

/** The server lets only an owner adjust a license that an owner revoked. */
export const roleToAdjust = ({ hold }: License): Role => (hold === 'revoked' ? 'owner' : 'support');

/** All that staff can do to a license after a question, in the order of its menu. */
export function licenseQuestions(license: License): Record<Deed, StaffQuestion> {
  const at = byId(license.id);
  const adjust = (
    deed: 'extend' | 'keep' | 'reinstate' | 'replace-key' | 'suspend' | 'revoke',
    entries: Entries,
    more?: { days?: number; until?: null; keep?: boolean; notify?: boolean },
  ): Promise<unknown> =>
    answerOf(
      api.POST(`/v1/licenses/{id}/${deed}`, { ...at, body: { reason: entries.text('reason'), ...more } }),
    );
  const hold = (deed: 'suspend' | 'revoke'): Pick<Question, 'about' | 'danger' | 'fields' | 'run'> => ({
    about: 'The key stops working, whatever is paid, until someone reinstates it.',
    danger: true,
    fields: (
      <>
        {withReason()}
        <Checkbox name="notify" label="Tell the buyer by email" defaultChecked />
      </>
    ),
    run: (entries) => adjust(deed, entries, { notify: entries.checked('notify') }),
  });
  return {
    readdress: {
      role: 'support',
      title: 'Correct the address',
      ...(license.firstUsableAt
        ? { submit: 'Save and send the key', done: 'The key is on its way to the new address.' }
        : {
            submit: 'Save the address',
            done: 'The address is saved. The key goes there once the license works.',
          }),
      about: 'Whoever reads the new address gets the key, so be sure that it is the buyer’s.',
      fields: (
        <TextInput
          name="email"
          type="email"
          label="Email address"
          defaultValue={license.email ?? ''}
          required
          data-autofocus
        />
      ),
      run: (entries) =>
        answerOf(api.POST('/v1/licenses/{id}/resend', { ...at, body: { email: entries.text('email') } })),
    },
    extend: {
      role: roleToAdjust(license),
      title: 'Extend',
      done: 'The license is extended.',
      about: 'Keeps the license working for longer. Their billing does not change.',
      fields: withReason(
        <TextInput name="days" type="number" label="Days" min={1} defaultValue={14} required />,
      ),
      run: (entries) => adjust('extend', entries, { days: Number(entries.text('days')) }),
    },
    endExtension: {
      role: roleToAdjust(license),
      applies: license.extendedUntil !== null || license.updatesExtendedUntil !== null,
      title: 'Take the extension back',
      done: 'The extension is taken back.',
      fields: withReason(),
      run: (entries) => adjust('extend', entries, { until: null }),
    },
    seats: {
      role: 'owner',
      title: 'Change seats',
      done: 'The seats are changed.',
      fields: withReason(
        <TextInput
          name="seats"
          type="number"
          label="Seats"
          description="Leave it empty for the plan’s own number."
          min={1}
          defaultValue={license.seatsOverride ?? ''}
        />,
      ),
      run: (entries) =>
        answerOf(
          api.POST('/v1/licenses/{id}/seats', {
            ...at,
            body: { seats: entries.number('seats'), reason: entries.text('reason') },
          }),
        ),
    },
    airGap: {
      role: 'support',
      ...airGapQuestion((body) => answerOf(api.POST('/v1/licenses/{id}/machines/air-gap', { ...at, body }))),
    },
    keep: {
      role: 'owner',
      applies: license.latestOrderId !== null,
      title: license.keptAfterRefund ? 'Let a refund cancel it' : 'Keep after a refund',
      done: 'Saved.',
      about: 'A full refund cancels a license, unless you keep it as a goodwill gesture.',
      fields: withReason(),
      run: (entries) => adjust('keep', entries, { keep: !license.keptAfterRefund }),
    },
    reinstate: {
      role: roleToAdjust(license),
      applies: license.hold !== null,
      title: 'Reinstate',
      done: 'The license is reinstated.',
      about: 'The payment decides again whether the key works.',
      fields: withReason(),
      run: (entries) => adjust('reinstate', entries),
    },
    transfer: {
      role: 'owner',
      title: 'Transfer to someone else',
      submit: 'Transfer',
      done: 'The license is transferred.',
      fields: withReason(
        <>
          <TextInput name="email" type="email" label="New owner’s email address" required data-autofocus />
          <TextInput name="name" label="New owner’s name" />
          <Checkbox name="replaceKey" label="Replace the key, which the old owner knows" defaultChecked />
        </>,
      ),
      run: (entries) =>
        answerOf(
          api.POST('/v1/licenses/{id}/transfer', {
            ...at,
            body: {
              email: entries.text('email'),
              name: entries.text('name') || undefined,
              replaceKey: entries.checked('replaceKey'),
              reason: entries.text('reason'),
            },
          }),
        ),
    },
    replaceKey: {
      role: roleToAdjust(license),
      danger: true,
      title: 'Replace the key',
      done: 'A new key is on its way.',
      about:
        'The old key stops working and its machines lose their seats. The buyer gets the new key by email.',
      fields: withReason(),
      run: (entries) => adjust('replace-key', entries),
    },
    suspend: {
      role: 'support',
      applies: license.hold === null,
      title: 'Suspend',
      done: 'The license is suspended.',
      ...hold('suspend'),
    },
    revoke: {
      role: 'owner',
      applies: license.hold !== 'revoked',
      title: 'Revoke',
      done: 'The license is revoked.',
      ...hold('revoke'),
    },
  };
}

/** Offers the machine that has been quiet the longest, unless one is named. */
export function freeSeatQuestion({ id, machines }: License, chosen?: Schemas['Machine']): StaffQuestion {
  const choices = machines
    .toSorted((a, b) => a.lastSeenAt.localeCompare(b.lastSeenAt))
    .map((machine) => ({
      value: machine.id,
      label: `${machineName(machine)}, last seen ${day(machine.lastSeenAt)}`,
    }));
  return {
    role: 'support',
    title: 'Free a seat',
    done: 'The seat is free.',
    about:
      'The buyer can then use the seat on another machine. An offline machine keeps working until its license file runs out.',
    fields: (
      <NativeSelect name="machine" label="Machine" data={choices} defaultValue={chosen?.id} data-autofocus />
    ),
    run: (entries) =>
      answerOf(
        api.DELETE('/v1/licenses/{id}/machines/{machineId}', {
          params: { path: { id, machineId: entries.text('machine') } },
        }),
      ),
  };
}
