import { MusterError } from '@muster/client';
import { useSession } from '../session/session';
import { useAction, type Action } from './mutations';

type SearchParams = Record<string, string | string[] | undefined>;

export interface Download {
  name: string;
  load: () => Promise<Blob>;
}

/** A plain link would fail without a word, or save an error or half a file under the right name. */
export function useDownload(): Action<Download> {
  return useAction(save, (name) => `Downloaded ${name}`, 'downloads');
}

export async function save({ name, load }: Download): Promise<string> {
  const href = URL.createObjectURL(await load());
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return name;
}

/** Reads an admin route's answer as a blob, which the browser may keep on disk. */
export function useFetchBlob(): (path: string, query?: SearchParams) => Promise<Blob> {
  const { workspace } = useSession();
  return async (path, query = {}) => {
    const params = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
    const broke = (cause: unknown): never => {
      throw new Error('The download broke off, and nothing was saved. Try again.', { cause });
    };
    const url = `/v1/admin/${path}?${new URLSearchParams([...params, ['workspace', workspace.id]]).toString()}`;
    const response = await fetch(url).catch(broke);
    if (!response.ok) throw await MusterError.of(response);
    return response.blob().catch(broke);
  };
}

export function jsonBlob(value: unknown): Blob {
  return new Blob([`${JSON.stringify(value, null, 2)}\n`], { type: 'application/json' });
}
