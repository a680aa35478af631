import { AppShell, Box, Burger, Drawer, Group, Text } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { IconBroadcast, IconHandFinger, IconPlugConnectedX, IconRefresh } from '@tabler/icons-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { Outlet, useLocation } from 'react-router';
import { useLiveUpdates, type Connection } from '../api/live-updates';
import { EmergencyBanner } from '../stopping/emergency-stop';
import { useIsAiming } from '../ui/pointer';
import { Status, type StatusProps } from '../ui/status';
import { AccountMenu } from './account-menu';
import logo from './logo.svg';
import { Navigation } from './navigation';
import classes from './shell.module.css';
import { WorkspaceMenu } from './workspace-menu';

export function Shell(): ReactNode {
  const [isMenuOpen, menu] = useDisclosure();
  const main = useRef<HTMLElement>(null);
  // The tabs of one agent, or of the settings, count as one page.
  const page = useLocation().pathname.replace(/^(\/agents\/[^/]+|\/settings)\/.*/, '$1');
  useEffect(() => {
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
  }, [page]);

  return (
    <AppShell header={{ height: 52 }} navbar={{ width: 208, breakpoint: 'md', collapsed: { mobile: true } }}>
      <AppShell.Header>
        <a href="#main" className={classes.skip}>
          Skip to the content
        </a>
        <Group h="100%" px={{ base: 6, xs: 'md' }} gap={8} wrap="nowrap">
          <Burger opened={isMenuOpen} onClick={menu.toggle} hiddenFrom="md" size="sm" aria-label="Menu" />
          <Box component="img" src={logo} alt="" w={26} h={26} visibleFrom="xs" />
          <Text fw={700} size="md" visibleFrom="xs" mr="xs">
            Muster
          </Text>
          <WorkspaceMenu />
          <LiveIndicator />
          <AccountMenu />
        </Group>
      </AppShell.Header>
      <AppShell.Navbar visibleFrom="md" aria-label="Pages">
        <Navigation />
      </AppShell.Navbar>
      <Drawer
        opened={isMenuOpen}
        onClose={menu.close}
        size={260}
        title="Pages"
        closeButtonProps={{ 'aria-label': 'Close' }}
      >
        <Navigation onNavigate={menu.close} />
      </Drawer>
      <AppShell.Main id="main" ref={main} tabIndex={-1} className={classes.main}>
        <div className={classes.content}>
          <EmergencyBanner />
          <Outlet />
        </div>
      </AppShell.Main>
    </AppShell>
  );
}

const CONNECTIONS: Record<Connection | 'held', StatusProps> = {
  held: { label: 'Lists held', tone: 'quiet', icon: IconHandFinger },
  live: { label: 'Live', tone: 'good', icon: IconBroadcast },
  polling: { label: 'Polling', tone: 'quiet', icon: IconRefresh },
  connecting: { label: 'Connecting', tone: 'warn', icon: IconPlugConnectedX },
};

function LiveIndicator(): ReactNode {
  const [connection, isAiming] = [useLiveUpdates(), useIsAiming()];
  return (
    <Box ml="auto" role="status" aria-label="Updates" aria-live={isAiming ? 'off' : undefined}>
      <Status {...CONNECTIONS[isAiming && connection !== 'connecting' ? 'held' : connection]} />
    </Box>
  );
}
