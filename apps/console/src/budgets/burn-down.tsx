import { Text } from '@mantine/core';
import type { Schemas } from '@muster/client';
import type { ReactNode } from 'react';
import { useFullList } from '../api/queries';
import { ChartFrame, scaleFor, shortDay } from '../spend/chart-frame';
import classes from '../spend/chart.module.css';
import { DAY_MS, money, roughMoney, sum } from '../ui/format';
import { Loaded } from '../ui/loaded';
import { useNow } from '../ui/time';
import { forecastOf } from './forecast';

type Point = [time: number, spentCents: number];

interface Props {
  spentCents: number;
  /** 0 is unlimited. */
  capCents: number;
  /** The running total at the end of earlier days. Without it, the line goes straight to the present. */
  history?: Point[];
  onlyWarns?: boolean;
}

/** What is left of a monthly cap or, with no cap, what has been spent. The dashed line is the forecast. */
export function BurnDown({ spentCents, capCents, history = [], onlyWarns }: Props): ReactNode {
  const now = useNow();
  const { start, end, totalCents, capReachedAt } = forecastOf(spentCents, capCents, now);
  const top = scaleFor(capCents || totalCents);
  const line = (points: Point[]): string =>
    points
      .map(([time, cents]) => {
        const shown = capCents > 0 ? Math.max(0, capCents - cents) : cents;
        return `${(100 * (time - start)) / (end - start)},${100 - (100 * shown) / top}`;
      })
      .join(' ');
  const present: Point = [now, spentCents];
  const title = capCents > 0 ? 'What is left of the cap, by day' : 'Spend so far, by day';
  const outlook =
    capCents > 0 && spentCents >= capCents
      ? onlyWarns
        ? 'This cap only warns, so runs go on.'
        : 'Nothing is left until the cap rises or the month ends.'
      : capReachedAt
        ? `At this rate, the cap is reached on ${shortDay(capReachedAt)} (UTC).`
        : `At this rate, the month ends at ${roughMoney(totalCents)}.`;
  return (
    <div>
      <Text>
        <b>{money(spentCents)}</b> spent{capCents > 0 && ` of ${money(capCents)}`}. {outlook}
      </Text>
      <Text size="xs" c="dimmed" mb="xs">
        {title}
        {history.length === 0 && ', at the average rate so far'}. The dashed line is the forecast.
      </Text>
      <ChartFrame top={top}>
        <div className={classes.lines} data-from={shortDay(start)} data-to={shortDay(end - 1)}>
          <svg role="img" aria-label={title} viewBox="0 0 100 100" preserveAspectRatio="none">
            <polyline points={line([[start, 0], ...history.filter(([time]) => time < now), present])} />
            <polyline
              points={line([present, capReachedAt ? [capReachedAt, capCents] : [end, totalCents]])}
              data-forecast
            />
          </svg>
        </div>
      </ChartFrame>
    </div>
  );
}

/** A budget's `caps` are those that are enforced. */
export function isWarningOnly({ capCents, caps }: Schemas['Budget']): boolean {
  return capCents > 0 && !caps.some((cap) => cap.period === 'month' && cap.capCents === capCents);
}

/** For one agent or, without an id, the whole workspace. */
export function DailyBurnDown({
  agentId,
  ...cap
}: { agentId?: string } & Pick<Props, 'capCents' | 'onlyWarns'>): ReactNode {
  const { start } = forecastOf(0, 0, useNow());
  const from = new Date(start).toISOString().slice(0, 10);
  return (
    <Loaded from={useFullList('listSpend', { agentId, from, groupBy: ['day'] })}>
      {(days) => {
        const spentBefore = (time: number): number =>
          sum(days.flatMap(({ day = '', spentCents }) => (Date.parse(day) < time ? spentCents : [])));
        const history = Array.from({ length: 31 }, (_, day): Point => {
          const midnight = start + (day + 1) * DAY_MS;
          return [midnight, spentBefore(midnight)];
        });
        return <BurnDown spentCents={spentBefore(Infinity)} {...cap} history={history} />;
      }}
    </Loaded>
  );
}
