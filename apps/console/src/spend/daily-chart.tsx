import { Tooltip, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import { money } from '../ui/format';
import { ChartFrame, scaleFor, shortDay } from './chart-frame';
import classes from './chart.module.css';

const DATES_SHOWN = 5;

export function DailyChart({ days }: { days: { day: string; cents: number }[] }): ReactNode {
  const top = scaleFor(Math.max(...days.map(({ cents }) => cents)));
  const every = Math.ceil(days.length / DATES_SHOWN);
  return (
    <ChartFrame top={top}>
      <ol aria-label="Spend by day" className={classes.bars}>
        {days.map(({ day, cents }, at) => {
          const label = `${shortDay(day)}: ${money(cents)}`;
          return (
            <Tooltip key={day} label={label} events={{ hover: true, focus: false, touch: true }}>
              <li data-date={(days.length - 1 - at) % every === 0 ? shortDay(day) : undefined}>
                <VisuallyHidden>{label}</VisuallyHidden>
                {cents > 0 && <div style={{ height: `${(cents / top) * 100}%` }} />}
              </li>
            </Tooltip>
          );
        })}
      </ol>
    </ChartFrame>
  );
}
