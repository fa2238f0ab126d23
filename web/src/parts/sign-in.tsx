import { Anchor, Container, Paper, TextInput } from '@mantine/core';
import { useHash } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useRef, useState } from 'react';
import { Link, useLocation } from 'wouter';
import { answerOf, api, isSignedOut, rememberCsrfToken } from '../api/client';
import { SESSION } from '../api/queries';
import { ActionButton, Form } from './actions';
import { Notice, Screen } from './layout';
import { Loaded } from './loaded';
import logo from './logo.svg';

type Site = 'console' | 'portal';

const WORDS: Record<Site, { title: string; about: string }> = {
  console: { title: 'Sign in to Keyonce', about: 'Enter your work address, and we will email you a link.' },
  portal: {
    title: 'Find your licenses',
    about: 'Enter the address that you bought with, and we will email you a link to your keys.',
  },
};

/** The seller that a portal's address names. The console has one address for all. */
function namedAccount(site: Site): string | undefined {
  return (site === 'portal' && new URLSearchParams(location.search).get('account')) || undefined;
}

/** Shows its children to someone who is signed in, and the way in to anyone else. */
export function SignedIn<Session extends { csrfToken: string; accountId: string }>({
  site,
  read,
  children,
}: {
  site: Site;
  read: () => Promise<Session>;
  children: (session: Session) => ReactNode;
}): ReactNode {
  const [path] = useLocation();
  const holdsLink = path === '/sign-in';
  const shownAccount = useRef(namedAccount(site));
  const session = useQuery({
    queryKey: SESSION,
    enabled: !holdsLink,
    queryFn: async () => {
      try {
        const found = await read();
        if (found.accountId !== (shownAccount.current ??= found.accountId)) {
          // Another tab has switched. What is on this page, a half-filled form included, is not the new account's.
          if (!namedAccount(site)) location.replace(document.baseURI);
          return null;
        }
        rememberCsrfToken(found.csrfToken);
        return found;
      } catch (error) {
        if (isSignedOut(error)) return null;
        throw error;
      }
    },
  });
  if (session.data && !holdsLink) return children(session.data);
  return (
    <Container component="main" size={440} pt="12vh">
      <Paper withBorder p="xl">
        <img src={logo} alt="" width={40} height={40} />
        {holdsLink ? (
          <SpendLink site={site} />
        ) : (
          <Loaded query={session}>{() => <RequestLink site={site} />}</Loaded>
        )}
      </Paper>
    </Container>
  );
}

function RequestLink({ site }: { site: Site }): ReactNode {
  const [answer, setAnswer] = useState('');
  return (
    <Screen {...WORDS[site]}>
      <Form
        submit="Email me a link"
        run={async (entries) => {
          setAnswer('');
          const body = { site, email: entries.text('email'), accountId: namedAccount(site) };
          setAnswer((await answerOf(api.POST('/v1/sign-in-links', { body }))).message);
        }}
      >
        <TextInput
          label="Email address"
          name="email"
          type="email"
          autoComplete="email"
          size="md"
          required
          autoFocus
        />
      </Form>
      {answer && <Notice tone="good">{answer}</Notice>}
    </Screen>
  );
}

/** Waits for a press: mail scanners open links and run their scripts, and would use this one up. */
function SpendLink({ site }: { site: Site }): ReactNode {
  const [hash] = useHash({ getInitialValueInEffect: false });
  return (
    <Screen title={WORDS[site].title} about="This link works once. Continue to sign in on this device.">
      <Form
        submit="Continue"
        beside={
          <Anchor component={Link} href="/" size="sm" ml="xs">
            Ask for a new link
          </Anchor>
        }
        run={async () => {
          await answerOf(api.POST('/v1/sessions', { body: { site, token: hash.slice(1) } }));
          // A fresh page, so that neither the token nor anyone else's answers are left behind.
          location.replace(document.baseURI);
        }}
      />
    </Screen>
  );
}

export function SignOut({ site }: { site: Site }): ReactNode {
  return (
    <ActionButton
      run={async () => {
        await answerOf(api.DELETE(`/v1/${site}/session`));
        location.replace(document.baseURI + (namedAccount(site) ? location.search : ''));
      }}
    >
      Sign out
    </ActionButton>
  );
}
