import { AppShell, Burger, Button, Container, Group, NavLink, Stack, Text } from '@mantine/core';
import { useDisclosure, useMediaQuery } from '@mantine/hooks';
import {
  type Icon,
  IconArrowsExchange,
  IconCode,
  IconHistory,
  IconHome,
  IconKey,
  IconMail,
  IconPackage,
  IconPlug,
  IconSettings,
  IconUsers,
  IconWebhook,
} from '@tabler/icons-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link, Route, Switch, useLocation } from 'wouter';
import { Screen } from '../parts/layout';
import logo from '../parts/logo.svg';
import { SignOut } from '../parts/sign-in';
import { AccountSwitcher } from './account/account-switcher';
import { AuditLog } from './account/audit-log';
import { Emails } from './account/emails';
import { Settings } from './account/settings';
import { Staff } from './account/staff';
import { Tokens } from './account/tokens';
import { BuyerPage } from './buyer/buyer-page';
import { Products } from './catalog/products';
import { Connections } from './connections/connections';
import { Home } from './home/home';
import { Licenses } from './licenses/licenses';
import { Moving } from './moving/moving';
import { type Role, useMay, useStaff } from './roles';
import { SearchBox, SearchResults } from './search';
import { Webhooks } from './webhooks/webhooks';

const SCREENS: [path: string, label: string, Icon, Role, () => ReactNode][] = [
  ['/', 'Home', IconHome, 'viewer', Home],
  ['/licenses', 'Licenses', IconKey, 'viewer', Licenses],
  ['/products', 'Products', IconPackage, 'viewer', Products],
  ['/connections', 'Connections', IconPlug, 'owner', Connections],
  ['/emails', 'Emails', IconMail, 'owner', Emails],
  ['/webhooks', 'Webhooks', IconWebhook, 'support', Webhooks],
  ['/moving', 'Import and export', IconArrowsExchange, 'owner', Moving],
  ['/staff', 'Staff', IconUsers, 'owner', Staff],
  ['/tokens', 'API tokens', IconCode, 'owner', Tokens],
  ['/audit-log', 'Audit log', IconHistory, 'viewer', AuditLog],
  ['/settings', 'Settings', IconSettings, 'owner', Settings],
];

export function Frame(): ReactNode {
  const { actor, role, seller } = useStaff();
  const may = useMay();
  const [here] = useLocation();
  const [menuOpen, { toggle, close }] = useDisclosure();
  const wide = useMediaQuery('(min-width: 48em)', true, { getInitialValueInEffect: false });
  const main = useRef<HTMLElement>(null);
  const screens = SCREENS.filter(([, , , needed]) => may(needed));
  useEffect(() => {
    close();
    scrollTo(0, 0);
  }, [here, close]);

  return (
    <AppShell
      header={{ height: 60 }}
      navbar={{ width: 216, breakpoint: 'sm', collapsed: { mobile: !menuOpen } }}
      padding={{ base: 'sm', sm: 'xl' }}
    >
      <AppShell.Header>
        <Button className="skip" onClick={() => main.current?.focus()}>
          Skip to content
        </Button>
        <Group h="100%" px="md" wrap="nowrap">
          <Burger
            opened={menuOpen}
            onClick={toggle}
            hiddenFrom="sm"
            size="sm"
            aria-label="Menu"
            aria-expanded={menuOpen}
          />
          <Group w={216} gap="xs" wrap="nowrap" visibleFrom="sm">
            <img src={logo} alt="" width={28} height={28} />
            <Text fw={650} truncate>
              {seller}
            </Text>
          </Group>
          <SearchBox />
        </Group>
      </AppShell.Header>
      {/* A closed menu is only moved off the screen, where the keyboard would still reach it. */}
      <AppShell.Navbar p="sm" inert={!wide && !menuOpen} style={{ overflowY: 'auto' }}>
        <AccountSwitcher />
        <Stack gap={2} flex={1}>
          {screens.map(([path, label, Picture]) => (
            <NavLink
              key={path}
              component={Link}
              href={path}
              label={label}
              onClick={close}
              bdrs="md"
              fw={500}
              leftSection={<Picture size={18} aria-hidden />}
              aria-current={here === path ? 'page' : undefined}
            />
          ))}
        </Stack>
        <Stack gap="xs" p="xs">
          <Text size="xs" c="dimmed">
            {actor}
            <br />
            Role: {role}
          </Text>
          <SignOut site="console" />
        </Stack>
      </AppShell.Navbar>
      <AppShell.Main ref={main} tabIndex={-1}>
        <Container size={1120} p={0}>
          <Switch>
            {screens.map(([path, , , , screen]) => (
              <Route key={path} path={path} component={screen} />
            ))}
            <Route path="/search" component={SearchResults} />
            <Route path="/buyers/:id">{({ id }) => <BuyerPage key={id} id={id} />}</Route>
            <Route>
              <Screen
                title="No such page"
                about="The address is wrong, or the page is not open to your role."
              />
            </Route>
          </Switch>
        </Container>
      </AppShell.Main>
    </AppShell>
  );
}
