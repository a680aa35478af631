import { isIP } from 'node:net';

export abstract class OidcSettings {
  abstract readonly issuer: string;
  abstract readonly audience: string;
  abstract readonly groupsClaim: string;
  /** Without a client there is no browser sign-in. */
  abstract readonly client?: { id: string; secret?: string };
  abstract readonly publicUrl: string;
  /** The subjects who may create workspaces. */
  abstract readonly operators: readonly string[];
}

export function isLoopback(host: string): boolean {
  return (
    ['localhost', '::1', '[::1]'].includes(host.toLowerCase()) ||
    (isIP(host) === 4 && host.startsWith('127.'))
  );
}

/** Keys and codes may travel over plain HTTP only within this machine. */
export function isSafeTransport(address: string): boolean {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  return url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
}
