import type { ReactNode } from 'react';
import type { Tone } from './status';
import classes from './ui.module.css';

/** A picture of a figure that stands beside it in words. */
export function Meter({ share, tone = 'info' }: { share: number; tone?: Tone }): ReactNode {
  return (
    <div className={classes.meter} data-tone={tone} aria-hidden>
      <div style={{ width: `${Math.min(share, 1) * 100}%` }} />
    </div>
  );
}
