import type { ReactNode } from 'react';
import { Outlet, useLocation } from 'react-router';
import { useSession, type Permission } from '../session/session';
import { LinkTabs } from '../ui/link-tabs';
import { PageHeader } from '../ui/page-header';

const TABS: [path: string, label: string, needs: Permission][] = [
  ['workspace', 'Workspace', 'workspace:read'],
  ['members', 'Members', 'settings:read'],
  ['budget-policies', 'Budget policies', 'agents:read'],
  ['skills', 'Skills', 'agents:read'],
  ['models', 'Models', 'agents:read'],
  ['runtime-profiles', 'Runtime profiles', 'agents:read'],
  ['webhooks', 'Webhooks', 'settings:read'],
];

export function SettingsPage(): ReactNode {
  const { name, permissions } = useSession().workspace;
  const current = useLocation().pathname.split('/')[2];
  const open = TABS.filter(([, , needs]) => permissions.includes(needs));
  return (
    <>
      <PageHeader title="Settings" about={`What holds for all of ${name}.`} />
      <LinkTabs
        label="Settings"
        tabs={open.map(([path, label]) => ({ to: `/settings/${path}`, label, isCurrent: path === current }))}
      />
      <Outlet />
    </>
  );
}
