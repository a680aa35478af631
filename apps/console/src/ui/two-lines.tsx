import { Text } from '@mantine/core';
import type { ReactNode } from 'react';

/** A row's subject, with a quieter line below it. */
export function TwoLines({ children, below }: { children: ReactNode; below: ReactNode }): ReactNode {
  return (
    <>
      <Text fw={600}>{children}</Text>
      <Text size="xs" c="dimmed" lineClamp={2}>
        {below}
      </Text>
    </>
  );
}
