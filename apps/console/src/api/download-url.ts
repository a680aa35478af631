import { useSession } from '../session/session';

type Query = Record<string, string | string[] | undefined>;

/** For links that the browser saves by itself, so that a large export never passes through the page's memory. */
export function useDownloadUrl(): (path: string, query?: Query) => string {
  const { workspace } = useSession();
  return (path, query = {}) => {
    const given = Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
    return `/v1/admin/${path}?${new URLSearchParams([...given, ['workspace', workspace.id]]).toString()}`;
  };
}
