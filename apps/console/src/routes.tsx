import { IconLock } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { createBrowserRouter, Navigate, Outlet, type DataRouter, type RouteObject } from 'react-router';
import { AgentPage } from './agent/agent-page';
import { AgentsPage } from './agents/agents-page';
import { AuditPage } from './audit/audit-page';
import { RedactionsPage } from './audit/redactions-page';
import { SealsPage } from './audit/seals-page';
import { BudgetsPage } from './budgets/budgets-page';
import { ImportPage } from './import/import-page';
import { InboxPage, REQUEST_KINDS } from './inbox/inbox-page';
import { OrgChartPage } from './org-chart/org-chart-page';
import { PresencePage } from './presence/presence-page';
import { RunPage } from './runs/run-page';
import { RunsPage } from './runs/runs-page';
import { useCan, useSession, workspacePath, type Permission } from './session/session';
import { SETTINGS_TABS, SettingsPage } from './settings/settings-page';
import { WebhookPage } from './settings/webhook-page';
import { ErrorPage, NotFound } from './shell/error-pages';
import { Shell } from './shell/shell';
import { SpendPage } from './spend/spend-page';
import { Empty } from './ui/empty';

function guarded(permission: Permission, children: RouteObject[]): RouteObject {
  return { element: <RequirePermission permission={permission} />, children };
}

function Home(): ReactNode {
  return <Navigate to={useCan('agents:read') ? 'presence' : 'settings'} replace />;
}

const SETTINGS: RouteObject[] = [
  { index: true, element: <Navigate to="workspace" replace /> },
  ...SETTINGS_TABS.map(({ path, permission, Component }) => guarded(permission, [{ path, Component }])),
  guarded('settings:read', [{ path: 'webhooks/:webhookId', Component: WebhookPage }]),
];

const PAGES: RouteObject[] = [
  { index: true, Component: Home },
  guarded('agents:read', [
    { path: 'presence', Component: PresencePage },
    { path: 'org-chart', Component: OrgChartPage },
    { path: 'runs', Component: RunsPage },
    { path: 'spend', Component: SpendPage },
    { path: 'agents', Component: AgentsPage },
    { path: 'agents/:id/:tab?', Component: AgentPage },
    { path: 'agents/:id/runs/:runId', Component: RunPage },
    { path: 'budgets', Component: BudgetsPage },
    { path: 'inbox', Component: InboxPage },
    ...REQUEST_KINDS.map((kind) => ({ path: kind, element: <InboxPage only={kind} /> })),
  ]),
  guarded('agents:write', [{ path: 'import', Component: ImportPage }]),
  guarded('audit:read', [
    { path: 'audit', Component: AuditPage },
    { path: 'seals', Component: SealsPage },
    { path: 'redactions', Component: RedactionsPage },
  ]),
  { path: 'settings', Component: SettingsPage, children: SETTINGS },
  { path: '*', Component: NotFound },
];

/** Switching workspaces reloads the page, so links and query keys need no workspace id. */
export function createRouter(workspaceId: string): DataRouter {
  const basename = workspacePath(workspaceId);
  if (!location.pathname.startsWith(basename)) history.replaceState(null, '', basename);
  return createBrowserRouter([{ Component: Shell, children: [{ ErrorBoundary: ErrorPage, children: PAGES }] }], {
    basename,
  });
}

function RequirePermission({ permission }: { permission: Permission }): ReactNode {
  const { workspace } = useSession();
  if (useCan(permission)) return <Outlet />;
  return (
    <Empty icon={IconLock} title="Your roles do not open this page">
      In {workspace.name} you are: {workspace.roles.join(', ')}. An admin can give you another role.
    </Empty>
  );
}
