import type { ReactNode } from 'react';
import { Outlet, useLocation } from 'react-router';
import { useSession, type Permission } from '../session/session';
import { LinkTabs } from '../ui/link-tabs';
import { PageHeader } from '../ui/page-header';
import { BudgetPolicies } from './budget-policies';
import { GitRemotes } from './git-remotes';
import { Members } from './members';
import { Models } from './models';
import { PrivateAgents } from './private-agents';
import { RuntimeProfiles } from './runtime-profiles';
import { Skills } from './skills';
import { Webhooks } from './webhooks';
import { WorkspaceSettings } from './workspace';

export const SETTINGS_TABS: { path: string; label: string; permission: Permission; Component: () => ReactNode }[] = [
  { path: 'workspace', label: 'Workspace', permission: 'workspace:read', Component: WorkspaceSettings },
  { path: 'members', label: 'Members', permission: 'settings:read', Component: Members },
  { path: 'budget-policies', label: 'Budget policies', permission: 'agents:read', Component: BudgetPolicies },
  { path: 'skills', label: 'Skills', permission: 'agents:read', Component: Skills },
  { path: 'models', label: 'Models', permission: 'agents:read', Component: Models },
  { path: 'runtime-profiles', label: 'Runtime profiles', permission: 'agents:read', Component: RuntimeProfiles },
  { path: 'git-remotes', label: 'Git remotes', permission: 'agents:read', Component: GitRemotes },
  { path: 'private-agents', label: 'Private agents', permission: 'settings:read', Component: PrivateAgents },
  { path: 'webhooks', label: 'Webhooks', permission: 'settings:read', Component: Webhooks },
];

export function SettingsPage(): ReactNode {
  const { name, permissions } = useSession().workspace;
  const current = useLocation().pathname.split('/')[2];
  const allowed = SETTINGS_TABS.filter(({ permission }) => permissions.includes(permission));
  return (
    <>
      <PageHeader title="Settings" about={`What holds for all of ${name}.`} />
      <LinkTabs
        label="Settings"
        tabs={allowed.map(({ path, label }) => ({ to: `/settings/${path}`, label, isCurrent: path === current }))}
      />
      <Outlet />
    </>
  );
}
