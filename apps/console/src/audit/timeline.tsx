import { Button, Group, Paper, Stack, Text, Title } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import type { Schemas } from '@muster/client';
import {
  IconChevronDown,
  IconChevronRight,
  IconHistory,
  IconRobot,
  IconServer,
  IconSettingsAutomation,
  IconUser,
  type Icon,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { fieldLabel } from '../agent/field-labels';
import { AgentDetail } from '../agents/agent-link';
import { jsonBlob, useDownload } from '../api/downloads';
import { hasStatus } from '../api/query-client';
import { ValueChange } from '../diff/value-change';
import { asOfSearch } from '../past/as-of';
import { useSession } from '../session/session';
import { IconButton } from '../ui/icon-button';
import { DescriptionList, Preformatted } from '../ui/text';
import classes from './timeline.module.css';

type Entry = Schemas['AuditEntry'];

const DAY = new Intl.DateTimeFormat('en', { dateStyle: 'full' });
const CLOCK = new Intl.DateTimeFormat('en', { timeStyle: 'medium', hourCycle: 'h23' });

const ACTOR_ICONS: Record<Entry['actor']['kind'], Icon> = {
  human: IconUser,
  service: IconServer,
  agent: IconRobot,
  system: IconSettingsAutomation,
};

export function Timeline({ entries }: { entries: Entry[] }): ReactNode {
  const dayOf = ({ time }: Entry): string => DAY.format(new Date(time));
  return [...new Set(entries.map(dayOf))].map((day) => (
    <Stack key={day} gap="xs">
      <Title order={2} size="h3">
        {day}
      </Title>
      <Paper component="ol" aria-label={day} className={classes.day} data-live-list>
        {entries.map((entry) => dayOf(entry) === day && <TimelineEntry key={entry.id} entry={entry} />)}
      </Paper>
    </Stack>
  ));
}

function TimelineEntry({ entry }: { entry: Entry }): ReactNode {
  const [isOpen, { toggle }] = useDisclosure();
  const { time, actor, agentId, summary, type } = entry;
  const Actor = ACTOR_ICONS[actor.kind];
  return (
    <li>
      <time dateTime={time}>{CLOCK.format(new Date(time))}</time>
      <span className={classes.actor} role="img" aria-label={actor.kind} title={actor.kind}>
        <Actor size={16} />
      </span>
      <div className={classes.summary}>
        <Text>{summary}</Text>
        <Text size="xs" c="dimmed">
          {actor.name} · {type}
          <AgentDetail id={agentId} />
        </Text>
      </div>
      <IconButton
        icon={isOpen ? IconChevronDown : IconChevronRight}
        label="Details"
        aria-expanded={isOpen}
        onClick={toggle}
      />
      {isOpen && <Details entry={entry} />}
    </li>
  );
}

function Details({ entry: { id, time, actor, before, after, data, correlationId } }: { entry: Entry }): ReactNode {
  const fields = Object.keys({ ...before, ...after });
  return (
    <Stack gap="sm" className={classes.details}>
      {before && after ? (
        fields.map((field) => (
          <ValueChange
            key={field}
            field={field}
            title={fieldLabel(field)}
            before={before[field]}
            after={after[field]}
          />
        ))
      ) : (
        <Paper p="sm" bg="var(--canvas)">
          <Preformatted>{JSON.stringify(data, null, 2)}</Preformatted>
        </Paper>
      )}
      <DescriptionList items={{ Time: time, "Actor's id": actor.id, 'Event id': id }} />
      <Group gap="xs">
        <Button
          component={Link}
          to={`/agents${asOfSearch(time)}`}
          variant="default"
          size="xs"
          leftSection={<IconHistory size={14} />}
        >
          The registry at this moment
        </Button>
        <Button
          component={Link}
          to={`?${new URLSearchParams({ correlationId, runs: 'shown' }).toString()}`}
          variant="default"
          size="xs"
        >
          All from this request
        </Button>
        <ProofButton eventId={id} />
      </Group>
    </Stack>
  );
}

/** Seals the history first if no seal covers the event yet. */
function ProofButton({ eventId }: { eventId: string }): ReactNode {
  const [{ api }, download] = [useSession(), useDownload()];
  async function load(): Promise<Blob> {
    const proof = await api.proveEvent({ eventId }).catch(async (error: unknown) => {
      if (!hasStatus(error, 409) || error.code !== 'not_sealed') throw error;
      return api.proveEvent({ eventId, seal: (await api.issueSeal()).id });
    });
    return jsonBlob(proof);
  }
  return (
    <Button
      variant="default"
      size="xs"
      loading={download.isPending}
      onClick={() => download.run({ name: `proof-${eventId}.json`, load })}
    >
      Download its proof
    </Button>
  );
}
