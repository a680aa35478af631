import { Button, Group, Paper, Slider, Text } from '@mantine/core';
import { IconHistory } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useApiQuery } from '../api/queries';
import { useSession } from '../session/session';
import { DateTimeInput } from '../ui/date-time-input';
import { dateAndTime } from '../ui/format';
import { Notice } from '../ui/notice';
import { useNow } from '../ui/time';
import { useParam } from '../ui/url-state';
import { isPast, useAsOf } from './as-of';

const SLIDER_STEPS = 200;

export function PastButton(): ReactNode {
  const [asOf, setAsOf] = useAsOf();
  return (
    <Button
      variant="default"
      leftSection={<IconHistory size={16} />}
      onClick={() => setAsOf(asOf ? null : new Date().toISOString())}
    >
      {asOf ? 'Back to now' : 'View the past'}
    </Button>
  );
}

export function TimeControl(): ReactNode {
  const [asOf, setAsOf] = useAsOf();
  const { workspace } = useSession();
  const createdAt = useApiQuery('getWorkspace', { ws: workspace.id }, { enabled: !!asOf }).data?.createdAt;
  const [dragged, setDragged] = useState<number>();
  const now = useNow();
  const [asked] = useParam('asOf');
  const [isFuture, setFuture] = useState(false);
  if (!asOf)
    return asked && <Notice tone="warn">The address names no moment of the past, so this is the present.</Notice>;

  const shown = Date.parse(asOf);
  const first = Math.min(Date.parse(createdAt ?? asOf), shown);
  const stepMs = Math.max(Math.max(now, shown) - first, 1) / SLIDER_STEPS;
  const timeAt = (step: number): number => first + step * stepMs;
  return (
    <Paper component="section" aria-label="Time control" p="sm" px="md" bg="var(--warn-wash)">
      <Group>
        <div>
          <Text fw={600}>As it was</Text>
          <Text size="xs">The past is read-only.</Text>
        </div>
        <DateTimeInput
          aria-label="Moment"
          value={asOf}
          error={isFuture && 'That moment has not come yet.'}
          onChange={(time) => {
            setFuture(time !== null && !isPast(time));
            if (time && isPast(time)) setAsOf(time);
          }}
          onBlur={() => setFuture(false)}
        />
        <Slider
          flex="1 1 14rem"
          max={SLIDER_STEPS}
          thumbLabel="Move through time"
          thumbValueText={(step) => dateAndTime(timeAt(step))}
          label={(step) => dateAndTime(timeAt(step))}
          value={dragged ?? Math.round((shown - first) / stepMs)}
          onChange={setDragged}
          onChangeEnd={(step) => {
            setAsOf(new Date(timeAt(step)).toISOString());
            setDragged(undefined);
          }}
        />
      </Group>
    </Paper>
  );
}
