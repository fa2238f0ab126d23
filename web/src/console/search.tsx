import { Button, Group, TextInput } from '@mantine/core';
import { useHotkeys } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { Redirect, useLocation } from 'wouter';
import { useHistoryState } from 'wouter/use-browser-location';
import { answerOf, api, type Schemas } from '../api/client';
import { Form } from '../parts/actions';
import { Notice, Panel, Row, Screen, Tag } from '../parts/layout';
import { Loaded } from '../parts/loaded';
import { day, facts } from '../parts/wording';
import { BuyerLink } from './buyer-link';
import { useMay } from './roles';

export function SearchBox(): ReactNode {
  const [here, navigate] = useLocation();
  const box = useRef<HTMLInputElement>(null);
  // Ready for the next buyer, unless this search may still need correcting, or the next is being typed.
  useEffect(() => {
    if (box.current && here !== '/search' && document.activeElement !== box.current) box.current.value = '';
  }, [here]);
  useHotkeys([['/', () => box.current?.select()]]);
  return (
    <Group
      component="form"
      role="search"
      gap="xs"
      flex={1}
      maw={620}
      wrap="nowrap"
      onSubmit={(event) => {
        event.preventDefault();
        const query = box.current?.value.trim();
        if (!query) return;
        box.current?.blur();
        // Not in the address, which proxies log: it may be a key.
        navigate('/search', { state: { query } });
      }}
    >
      <TextInput
        ref={box}
        type="search"
        flex={1}
        maxLength={500}
        autoComplete="off"
        aria-label="Find a buyer"
        aria-keyshortcuts="/"
        placeholder="Email, name, key, receipt or order id"
        leftSection={<IconSearch size={16} aria-hidden />}
      />
      <Button type="submit" variant="default">
        Find
      </Button>
    </Group>
  );
}

export function SearchResults(): ReactNode {
  const query = useHistoryState<{ query?: string } | null>()?.query;
  return query ? <Matches key={query} query={query} /> : <Redirect to="/" replace />;
}

function Matches({ query }: { query: string }): ReactNode {
  const [fromProvider, setFromProvider] = useState<Schemas['BuyerMatch'][]>();
  const may = useMay();
  const search = useQuery({
    queryKey: ['search', query],
    gcTime: 0,
    queryFn: async () => (await answerOf(api.POST('/v1/buyers/search', { body: { query } }))).data,
  });
  const matches = (fromProvider?.length ? fromProvider : search.data) ?? [];
  if (matches.length === 1) return <Redirect to={`/buyers/${matches[0]?.id}`} replace />;
  return (
    <Screen title="Search" about={`For “${query}”`}>
      <Loaded query={search}>
        {() =>
          matches.length > 0 ? (
            <Panel
              title="Buyers"
              about={matches.length >= 20 && 'These are the first 20. Type more to narrow them down.'}
            >
              <ul className="rows">
                {matches.map(({ id, email, name, found, at }) => (
                  <Row
                    key={id}
                    title={<BuyerLink id={id}>{email ?? 'No email address'}</BuyerLink>}
                    about={facts(name, day(at))}
                  >
                    {found !== 'license' && <Tag tone="warning">No license</Tag>}
                  </Row>
                ))}
              </ul>
            </Panel>
          ) : (
            <Panel
              title="Nobody matches"
              about="If they did pay, word of it may never have reached us. The payment provider can look for a whole email address or an id."
            >
              {may('support') && (
                <Form
                  submit="Ask the provider"
                  run={async () =>
                    setFromProvider(
                      (await answerOf(api.POST('/v1/buyers/look-up', { body: { query } }))).data,
                    )
                  }
                />
              )}
              {fromProvider && (
                <Notice tone="warning">
                  The provider has no such payment either. Ask the buyer for their receipt, or for another
                  address that they may have used.
                </Notice>
              )}
            </Panel>
          )
        }
      </Loaded>
    </Screen>
  );
}
