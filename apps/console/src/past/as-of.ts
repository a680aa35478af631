import { useParam } from '../ui/url-state';

/** The moment that the page shows, when that is not the present. */
export function useAsOf(): ReturnType<typeof useParam> {
  const [asOf, setAsOf] = useParam('asOf');
  return [asOf && !Number.isNaN(Date.parse(asOf)) ? asOf : undefined, setAsOf];
}

export function asOfSearch(asOf: string | undefined): string {
  return asOf ? `?${new URLSearchParams({ asOf }).toString()}` : '';
}

/** What a link adds, to stay at the same moment. */
export function useAsOfSearch(): string {
  return asOfSearch(useAsOf()[0]);
}
