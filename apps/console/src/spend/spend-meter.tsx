import { Group, Stack, Text } from '@mantine/core';
import { IconAlertTriangle, IconCircleX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { money } from '../ui/format';
import type { StatusProps, Tone } from '../ui/status';
import classes from '../ui/ui.module.css';

const NEAR_THE_CAP = 0.8;

function warningAt(share: number): StatusProps | undefined {
  if (share >= 1) return { label: 'At the cap', tone: 'bad', icon: IconCircleX };
  return share >= NEAR_THE_CAP ? { label: 'Near the cap', tone: 'warn', icon: IconAlertTriangle } : undefined;
}

export function SpendMeter({ spentCents, capCents }: { spentCents: number; capCents: number }): ReactNode {
  const share = capCents > 0 ? spentCents / capCents : 0;
  const warning = warningAt(share);
  return (
    <Stack gap={4}>
      <Group gap={4} justify="space-between">
        <Text>
          {money(spentCents)}{' '}
          <Text span size="xs" c="dimmed">
            {capCents > 0 ? `of ${money(capCents)}` : 'no monthly cap'}
          </Text>
        </Text>
        {warning && <warning.icon size={16} color={`var(--${warning.tone})`} role="img" title={warning.label} />}
      </Group>
      {capCents > 0 && <Meter share={share} tone={warning?.tone} />}
    </Stack>
  );
}

/** Hidden from screen readers, because the number is always shown next to it. */
export function Meter({ share, tone = 'info' }: { share: number; tone?: Tone }): ReactNode {
  return (
    <div className={classes.meter} data-tone={tone} aria-hidden>
      <div style={{ width: `${Math.min(share, 1) * 100}%` }} />
    </div>
  );
}
