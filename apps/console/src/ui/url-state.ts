import { useNavigate, useSearchParams } from 'react-router';

/** Changes some of the address's parameters. One without a value is removed. */
export function useSetParams(): (changes: Record<string, string | null | undefined>) => void {
  const navigate = useNavigate();
  return (changes) => {
    // From the address itself: a debounced caller may hold an older render's parameters.
    const params = new URLSearchParams(location.search);
    for (const [name, value] of Object.entries(changes)) {
      if (value) params.set(name, value);
      else params.delete(name);
    }
    void navigate({ search: params.toString() }, { replace: true });
  };
}

/** State that lives in the address, so that a view can be bookmarked and sent on. */
export function useParam(name: string): [value: string | undefined, set: (value?: string | null) => void] {
  const [params] = useSearchParams();
  const setParams = useSetParams();
  return [params.get(name) ?? undefined, (value) => setParams({ [name]: value })];
}

/** Any other value in the address counts as none. */
export function useChoice<T extends string>(
  name: string,
  choices: Record<T, unknown>,
): [value: T | undefined, set: (value?: string | null) => void] {
  const [value, set] = useParam(name);
  return [value !== undefined && Object.hasOwn(choices, value) ? (value as T) : undefined, set];
}
