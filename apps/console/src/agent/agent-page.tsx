import { Button, Center, Stack } from '@mantine/core';
import { IconAlertCircle, IconHistory, IconLock, IconPencil } from '@tabler/icons-react';
import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { Link, Navigate, useLocation, useNavigate, useParams } from 'react-router';
import { agentPath } from '../agents/agent-link';
import { useApiQuery } from '../api/queries';
import { hasStatus } from '../api/query-client';
import { fieldErrorsOf, FormContext, useFocusOnError } from '../forms/form';
import { AgentGuardrails } from '../guardrails/guardrails';
import { useAsOf, useAsOfSearch } from '../past/as-of';
import { PastButton, TimeControl } from '../past/time-control';
import { ReleasesTab } from '../releases/releases-tab';
import { RunList } from '../runs/runs-page';
import { useCan, useSession, type Permission } from '../session/session';
import { NotFound } from '../shell/error-pages';
import { Empty } from '../ui/empty';
import { LinkTabs } from '../ui/link-tabs';
import { Loaded } from '../ui/loaded';
import { Warnings } from '../ui/notice';
import { AgentHeader } from './agent-header';
import classes from './agent.module.css';
import { BudgetTab } from './budget-tab';
import { Conflict } from './conflict';
import { useDraft, type Agent } from './draft';
import { tabOf } from './field-labels';
import { IdentityTab } from './identity-tab';
import { InstructionsTab } from './instructions-tab';
import { MailTab } from './mail-tab';
import { ModelTab } from './model-tab';
import { PolicyTab } from './policy-tab';
import { PromptPreview } from './prompt-preview';
import { SaveBar } from './save-bar';
import { SkillsTab } from './skills-tab';
import { TokensTab } from './tokens-tab';
import { VersionsTab } from './versions-tab';

interface Tab {
  label: string;
  View: (props: { agent: Agent }) => ReactNode;
  /** Uses the full width, with no prompt preview. */
  isWide?: boolean;
  /** Hidden when viewing the past, because its data is not versioned. */
  isPresentOnly?: boolean;
  /** Hidden for a deleted agent, because its data went with it. */
  endsWithAgent?: boolean;
  permission?: Permission;
}

const TABS: Record<string, Tab> = {
  identity: { label: 'Identity', View: IdentityTab },
  instructions: { label: 'Instructions', View: InstructionsTab },
  skills: { label: 'Skills', View: SkillsTab },
  model: { label: 'Model', View: ModelTab },
  budget: { label: 'Budget', View: BudgetTab },
  policy: { label: 'Runtime policy', View: PolicyTab },
  guardrails: { label: 'Guardrails', View: AgentGuardrails, isPresentOnly: true, endsWithAgent: true },
  mail: { label: 'Mail', View: MailTab },
  tokens: { label: 'Tokens', View: TokensTab, isPresentOnly: true, endsWithAgent: true, permission: 'settings:read' },
  versions: { label: 'Versions', View: VersionsTab, isWide: true },
  releases: { label: 'Releases', View: ReleasesTab, isWide: true, isPresentOnly: true, endsWithAgent: true },
  runs: {
    label: 'Runs',
    View: ({ agent }) => <RunList agentId={agent.id} />,
    isWide: true,
    isPresentOnly: true,
  },
};

export function AgentPage(): ReactNode {
  const { id = '', tab = 'identity' } = useParams();
  const { search } = useLocation();
  const [asOf] = useAsOf();
  const agent = useApiQuery('getAgent', { id, asOf, includeDeleted: true });
  // Redirect from `@name` to the id, so that renaming the agent does not break the URL.
  if (agent.data && agent.data.id !== id) return <Navigate to={agentPath(agent.data.id, tab) + search} replace />;
  return (
    <>
      <TimeControl />
      {asOf && hasStatus(agent.error, 404) ? (
        <>
          <Empty icon={IconHistory} title="There was no such agent at this moment" />
          <Center>
            <PastButton />
          </Center>
        </>
      ) : hasStatus(agent.error, 404) ? (
        <NoSuchAgent wasShown={!!agent.data} />
      ) : (
        <Loaded from={agent}>{(found) => <Editor key={`${found.id} ${asOf ?? ''}`} agent={found} />}</Loaded>
      )}
    </>
  );
}

function NoSuchAgent({ wasShown }: { wasShown: boolean }): ReactNode {
  const action = useCan('settings:read') && (
    <Button component={Link} to="/settings/private-agents" variant="default">
      See the private agents
    </Button>
  );
  return (
    <Empty icon={IconLock} title="There is no such agent" action={action}>
      {wasShown
        ? 'It has just been made private or renamed. Any changes that you had not saved are lost.'
        : 'Or it is private to someone else.'}
    </Empty>
  );
}

function Editor({ agent }: { agent: Agent }): ReactNode {
  const { tab: asked = 'identity' } = useParams();
  // Not a redirect, which would cancel the move to the list that follows a deletion.
  const tab = agent.deletedAt && TABS[asked]?.endsWithAgent ? 'identity' : asked;
  const { permissions } = useSession().workspace;
  const asOfSearch = useAsOfSearch();
  const draft = useDraft(agent);
  const readOnly = !useCan('agents:write') || agent.deletedAt !== null;
  const errors = fieldErrorsOf(draft.error);
  const tabsWithErrors = errors.flatMap(({ path }) => tabOf(path) ?? []);
  const fields = useFocusOnError<HTMLDivElement>(tabsWithErrors.includes(tab) && draft.error);
  const navigate = useNavigate();
  const showError = useEffectEvent(() => {
    if (tabsWithErrors[0] && !tabsWithErrors.includes(tab)) void navigate(agentPath(agent.id, tabsWithErrors[0]));
  });
  useEffect(() => showError(), [draft.error]);

  const tabs = Object.entries(TABS).filter(
    ([, { permission, isPresentOnly, endsWithAgent }]) =>
      (!permission || permissions.includes(permission)) &&
      !(asOfSearch && isPresentOnly) &&
      !(agent.deletedAt && endsWithAgent),
  );
  const current = tabs.find(([name]) => name === tab)?.[1];
  if (!current && Object.hasOwn(TABS, tab)) return <Navigate to={agentPath(agent.id) + asOfSearch} replace />;
  const tabIcon = (name: string): ReactNode =>
    tabsWithErrors.includes(name) ? (
      <IconAlertCircle size={14} color="var(--bad)" role="img" aria-label="has an error" />
    ) : (
      draft.changed.some((field) => tabOf(field) === name) && <IconPencil size={14} role="img" aria-label="changed" />
    );

  return (
    <>
      <AgentHeader agent={agent} />
      <Warnings of={agent} />
      <LinkTabs
        label="Parts of the agent"
        tabs={tabs.map(([name, { label }]) => ({
          to: agentPath(agent.id, name) + asOfSearch,
          isCurrent: name === tab,
          label: (
            <>
              {label}
              {tabIcon(name)}
            </>
          ),
        }))}
      />
      {draft.isOutdated && <Conflict draft={draft} latest={agent} />}
      <div className={current?.isWide || agent.deletedAt ? undefined : classes.besidePreview}>
        <Stack ref={fields} miw={0}>
          <FormContext value={{ values: draft.values, set: draft.set, errors, readOnly }}>
            {current ? <current.View agent={agent} /> : <NotFound />}
          </FormContext>
        </Stack>
        {!current?.isWide && !agent.deletedAt && <PromptPreview agent={agent} hasDraft={draft.changed.length > 0} />}
      </div>
      {draft.changed.length > 0 && <SaveBar draft={draft} readOnly={readOnly} />}
    </>
  );
}
