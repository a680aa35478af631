import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { money } from '../ui/format';
import { Meter } from '../ui/meter';

const NEAR_THE_CAP = 0.8;

export function SpendMeter({ spentCents, capCents }: { spentCents: number; capCents: number }): ReactNode {
  const share = spentCents / capCents;
  return (
    <Stack gap={4}>
      <Text style={{ whiteSpace: 'nowrap' }}>
        {money(spentCents)}{' '}
        <Text span size="xs" c="dimmed">
          {capCents > 0 ? `of ${money(capCents)}` : 'no cap'}
        </Text>
      </Text>
      {capCents > 0 && (
        <Meter share={share} tone={share >= 1 ? 'bad' : share >= NEAR_THE_CAP ? 'warn' : 'info'} />
      )}
    </Stack>
  );
}
