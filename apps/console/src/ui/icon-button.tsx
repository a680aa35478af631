import { ActionIcon, type ElementProps, type MantineStyleProps } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';

interface Props extends ElementProps<'button', 'color'>, MantineStyleProps {
  icon: Icon;
  label: string;
}

export function IconButton({ icon: Icon, label, ...button }: Props): ReactNode {
  return (
    <ActionIcon variant="subtle" color="gray" aria-label={label} title={label} {...button}>
      <Icon size={18} aria-hidden />
    </ActionIcon>
  );
}
