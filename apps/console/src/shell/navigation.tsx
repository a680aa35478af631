import { Badge, Text } from '@mantine/core';
import {
  IconActivity,
  IconCertificate,
  IconChartBar,
  IconCoins,
  IconEraser,
  IconFileImport,
  IconInbox,
  IconListDetails,
  IconPlayerPlay,
  IconRobot,
  IconSettings,
  IconSitemap,
  type Icon,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { NavLink } from 'react-router';
import { useWaiting } from '../inbox/waiting';
import { useAsOfSearch } from '../past/as-of';
import { useSession, type Permission } from '../session/session';
import classes from './shell.module.css';

interface NavItem {
  path: string;
  label: string;
  icon: Icon;
  permission: Permission;
  supportsAsOf?: boolean;
  badge?: ReactNode;
}

const NAV_GROUPS: Record<string, NavItem[]> = {
  Operate: [
    { path: '/presence', label: 'Presence', icon: IconActivity, permission: 'agents:read', supportsAsOf: true },
    { path: '/inbox', label: 'Inbox', icon: IconInbox, permission: 'agents:read', badge: <WaitingCount /> },
    { path: '/org-chart', label: 'Org chart', icon: IconSitemap, permission: 'agents:read', supportsAsOf: true },
    { path: '/runs', label: 'Runs', icon: IconPlayerPlay, permission: 'agents:read' },
    { path: '/spend', label: 'Spend', icon: IconChartBar, permission: 'agents:read' },
    { path: '/budgets', label: 'Budgets', icon: IconCoins, permission: 'agents:read' },
  ],
  Edit: [
    { path: '/agents', label: 'Agents', icon: IconRobot, permission: 'agents:read', supportsAsOf: true },
    { path: '/import', label: 'Import', icon: IconFileImport, permission: 'agents:write' },
  ],
  Review: [
    { path: '/audit', label: 'Audit', icon: IconListDetails, permission: 'audit:read' },
    { path: '/seals', label: 'Seals', icon: IconCertificate, permission: 'audit:read' },
    { path: '/redactions', label: 'Redactions', icon: IconEraser, permission: 'audit:read' },
  ],
  Workspace: [{ path: '/settings', label: 'Settings', icon: IconSettings, permission: 'workspace:read' }],
};

export function Navigation({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const { permissions } = useSession().workspace;
  const asOfSearch = useAsOfSearch();
  const groups = Object.entries(NAV_GROUPS)
    .map(([group, all]) => ({ group, items: all.filter(({ permission }) => permissions.includes(permission)) }))
    .filter(({ items }) => items.length > 0);
  return (
    <div className={classes.navigation}>
      {groups.map(({ group, items }) => (
        <div key={group} role="group" aria-label={group}>
          <Text size="xs" fw={600} c="dimmed" px={10} py={4} aria-hidden>
            {group}
          </Text>
          {items.map(({ path, label, icon: Icon, supportsAsOf, badge }) => (
            <NavLink
              key={path}
              to={supportsAsOf ? path + asOfSearch : path}
              className={classes.link}
              onClick={onNavigate}
            >
              <Icon size={18} aria-hidden />
              {label}
              {badge}
            </NavLink>
          ))}
        </div>
      ))}
    </div>
  );
}

function WaitingCount(): ReactNode {
  const { items, hasMore } = useWaiting();
  if (items.length === 0) return null;
  return (
    <Badge ml="auto" size="sm">
      {items.length}
      {hasMore && '+'}
    </Badge>
  );
}
