import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import classes from './ui.module.css';

export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'quiet';

export interface Look {
  label: string;
  tone: Tone;
  icon: Icon;
}

/** A state always has a word and a shape. Its colour only repeats them. */
export function Status({ label, tone, icon: Icon }: Look): ReactNode {
  return (
    <span className={classes.status} data-tone={tone}>
      <Icon size={14} aria-hidden />
      {label}
    </span>
  );
}
