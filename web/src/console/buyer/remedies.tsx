import { type ButtonProps, Group, NativeSelect, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { IconAlertTriangle } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { answerOf, api, byId, type Schemas } from '../../api/client';
import { ActionButton } from '../../parts/actions';
import { Notice } from '../../parts/layout';
import { AskButton } from '../../parts/questions';
import { day, facts } from '../../parts/wording';
import { mapPriceQuestion } from '../catalog/map-price';
import { type Role, useMay } from '../roles';
import { isErased } from './erase';
import { freeSeatQuestion, licenseQuestions, roleToAdjust } from './license-questions';

type Buyer = Schemas['Buyer'];
type Trouble = Schemas['Trouble'];

const FOR_OWNERS: Trouble['remedy'][] = ['keep', 'map_price', 'backfill'];

function roleToMend({ remedy, subjectId }: Trouble, { licenses }: Buyer): Role {
  const license = licenses.find(({ id }) => id === subjectId);
  if (license && remedy === 'reinstate') return roleToAdjust(license);
  return FOR_OWNERS.includes(remedy) ? 'owner' : 'support';
}

export function ResendButton({ licenseId }: { licenseId: string }): ReactNode {
  return (
    <ActionButton
      variant="filled"
      done="The key is on its way."
      run={() => answerOf(api.POST('/v1/licenses/{id}/resend', { ...byId(licenseId), body: {} }))}
    >
      Resend key
    </ActionButton>
  );
}

export function SyncButton({ orderId, ...look }: ButtonProps & { orderId: string }): ReactNode {
  return (
    <ActionButton
      {...look}
      done="Asked the payment provider for the latest on this order."
      run={() => answerOf(api.POST('/v1/orders/{id}/sync', byId(orderId)))}
    >
      Sync now
    </ActionButton>
  );
}

export function ReplayButton({ eventId, ...look }: ButtonProps & { eventId: string }): ReactNode {
  return (
    <ActionButton
      {...look}
      done="The webhook is being handled again."
      run={() => answerOf(api.POST('/v1/events/{id}/replay', byId(eventId)))}
    >
      Replay
    </ActionButton>
  );
}

export function Troubles({ buyer }: { buyer: Buyer }): ReactNode {
  const may = useMay();
  if (buyer.troubles.length === 0 && isErased(buyer))
    return (
      <Notice tone="plain">This buyer’s personal data was erased. That changed none of their keys.</Notice>
    );
  if (buyer.troubles.length === 0)
    return buyer.licenses.length > 0 ? (
      <Notice tone="good">Nothing is wrong on our side. If they cannot find their key, resend it.</Notice>
    ) : (
      <Notice tone="plain">
        They have no license, and no payment of theirs is owed one. The timeline says what happened.
      </Notice>
    );
  return buyer.troubles.map((trouble, place) => {
    const role = roleToMend(trouble, buyer);
    return (
      <Notice key={`${place} ${trouble.subjectId}`} tone="warning">
        <Group gap="sm">
          <IconAlertTriangle size={20} aria-hidden />
          <Text className="row-text" size="sm" fw={500}>
            {trouble.text}
          </Text>
          {trouble.remedy === null || may(role) ? (
            <Remedy trouble={trouble} buyer={buyer} />
          ) : (
            <Text size="sm">Ask {role === 'owner' ? 'an owner' : 'support'} to mend this.</Text>
          )}
        </Group>
      </Notice>
    );
  });
}

function Remedy({ trouble: { remedy, subjectId }, buyer }: { trouble: Trouble; buyer: Buyer }): ReactNode {
  const license = buyer.licenses.find(({ id }) => id === subjectId);
  switch (remedy) {
    case null:
      return null;
    case 'resend':
      return <ResendButton licenseId={subjectId} />;
    case 'sync':
      return <SyncButton orderId={subjectId} variant="filled" />;
    case 'replay':
      return <ReplayButton eventId={subjectId} variant="filled" />;
    case 'backfill':
      return (
        <ActionButton
          variant="filled"
          done="The license is being issued."
          run={() => answerOf(api.POST('/v1/orders/{id}/backfill', byId(subjectId)))}
        >
          Issue and send the key
        </ActionButton>
      );
    case 'map_price':
      return <AskButton variant="filled" question={mapPriceQuestion(subjectId)} />;
    case 'attach':
      return (
        <AskButton
          variant="filled"
          question={{
            title: 'Choose the license',
            done: 'The renewal is being applied.',
            fields: <LicenseChoice buyer={buyer} />,
            run: (entries) =>
              answerOf(
                api.POST('/v1/orders/{id}/attach', {
                  ...byId(subjectId),
                  body: { licenseId: entries.text('license') },
                }),
              ),
          }}
        />
      );
    case 'free_seat':
      return license && <AskButton variant="filled" question={freeSeatQuestion(license)} />;
    case 'correct_address':
    case 'extend':
    case 'reinstate':
    case 'keep':
      return (
        license && (
          <AskButton
            variant="filled"
            question={licenseQuestions(license)[remedy === 'correct_address' ? 'readdress' : remedy]}
          />
        )
      );
  }
}

/** A renewal is often unmatched because the first purchase was made with another address. */
function LicenseChoice({ buyer }: { buyer: Buyer }): ReactNode {
  const [typed, setTyped] = useState('');
  const [query] = useDebouncedValue(typed.trim(), 300);
  const found = useQuery({
    queryKey: ['licenses of', query],
    queryFn: async () =>
      query ? (await answerOf(api.POST('/v1/search', { body: { query } }))).licenses : buyer.licenses,
    gcTime: 0,
  });
  return (
    <>
      <TextInput
        label="Another address or key"
        description="If they first bought under another."
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        error={found.error?.message}
      />
      <NativeSelect
        name="license"
        label="License to renew"
        required
        data={(found.data ?? []).map(({ id, product, email, createdAt }) => ({
          value: id,
          label: facts(product, email, day(createdAt)),
        }))}
      />
    </>
  );
}
