import { Box } from '@mantine/core';
import { IconBroadcast, IconPlugConnectedX, IconRefresh } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useLiveUpdates, type Connection } from '../api/live-updates';
import { Status, type Look } from '../ui/status';

const LOOKS: Record<Connection, Look> = {
  live: { label: 'Live', tone: 'good', icon: IconBroadcast },
  polling: { label: 'Polling', tone: 'quiet', icon: IconRefresh },
  connecting: { label: 'Connecting', tone: 'warn', icon: IconPlugConnectedX },
};

export function LiveIndicator(): ReactNode {
  return (
    <Box ml="auto" role="status" aria-label="Updates">
      <Status {...LOOKS[useLiveUpdates()]} />
    </Box>
  );
}
