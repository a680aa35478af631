import { useParam } from '../ui/url-state';

/** The time that the page shows, or undefined for the present. */
export function useAsOf(): ReturnType<typeof useParam> {
  const [asOf, setAsOf] = useParam('asOf');
  return [asOf && isPast(asOf) ? asOf : undefined, setAsOf];
}

export function isPast(time: string): boolean {
  return Date.parse(time) <= Date.now();
}

export function asOfSearch(asOf: string | undefined): string {
  return asOf ? `?${new URLSearchParams({ asOf }).toString()}` : '';
}

export function useAsOfSearch(): string {
  return asOfSearch(useAsOf()[0]);
}
