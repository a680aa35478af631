import type { ReactNode } from 'react';
import { money } from '../ui/format';
import classes from './chart.module.css';

const DAY = new Intl.DateTimeFormat('en', { month: 'short', day: 'numeric', timeZone: 'UTC' });
const GRID_LINES = [4, 3, 2, 1, 0];

export function shortDay(time: string | number): string {
  return DAY.format(new Date(time));
}

/** The top of the smallest scale of four round steps that covers these cents. */
export function scaleFor(highest: number): number {
  const least = Math.max(highest / 4, 0.01);
  const magnitude = 10 ** Math.floor(Math.log10(least));
  return 4 * magnitude * ([1, 2, 2.5, 5].find((factor) => factor * magnitude >= least) ?? 10);
}

export function ChartFrame({ top, children }: { top: number; children: ReactNode }): ReactNode {
  return (
    <div className={classes.chart}>
      <div className={classes.scale} aria-hidden>
        {GRID_LINES.map((line) => (
          <span key={line}>{money((line * top) / 4)}</span>
        ))}
      </div>
      {children}
    </div>
  );
}
