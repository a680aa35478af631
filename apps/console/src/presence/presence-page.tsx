import type { ReactNode } from 'react';
import { NoAgents } from '../agents/agents-page';
import { LIFECYCLES, LIVE_STATES } from '../agents/states';
import { useApiQuery, usePagedList } from '../api/queries';
import { useAsOf } from '../past/as-of';
import { PastButton, TimeControl } from '../past/time-control';
import { EmergencyStopButton } from '../stopping/emergency-stop';
import { NoMatch } from '../ui/empty';
import { SearchBox } from '../ui/filters';
import { Loaded } from '../ui/loaded';
import { PageHeader } from '../ui/page-header';
import { Tile, Tiles } from '../ui/tiles';
import { useChoice, useParam } from '../ui/url-state';
import { Attention } from './attention';
import { PresenceTable } from './presence-table';

const { running, blocked, failed, idle, neverRun } = LIVE_STATES;
const FILTERS = { running, blocked, failed, idle, neverRun, paused: LIFECYCLES.paused };

export function PresencePage(): ReactNode {
  const [asOf] = useAsOf();
  const [q] = useParam('q');
  const [state, setState] = useChoice('state', FILTERS);
  const counts = useApiQuery('countPresence', { asOf }, { keepPrevious: true });
  const filter = state === 'paused' ? ({ paused: 'any' } as const) : { liveState: state };
  const presence = usePagedList('listPresence', { asOf, q, ...filter });
  return (
    <>
      <PageHeader title="Presence" about="What each agent is doing, most urgent first.">
        <PastButton />
        <EmergencyStopButton />
      </PageHeader>
      <TimeControl />
      <Loaded from={counts}>
        {(count) => (
          <>
            {!asOf && <Attention counts={count} />}
            {count.agents === 0 ? (
              <NoAgents />
            ) : (
              <>
                <Tiles>
                  {Object.entries(FILTERS).map(([name, status]) => (
                    <Tile
                      key={name}
                      {...status}
                      value={count[name as keyof typeof FILTERS].toLocaleString('en')}
                      isOn={state === name}
                      onToggle={() => setState(state === name ? null : name)}
                    />
                  ))}
                </Tiles>
                <SearchBox label="Search agents" />
                <PresenceTable from={presence} empty={<NoMatch />} />
              </>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
