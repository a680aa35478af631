import { isIP } from 'node:net';
import { resolve } from 'node:path';
import { StartupError } from '@muster/domain';
import { assertConnectionString, type NonEmpty } from '@muster/event-store';
import { DEFAULT_DATA_DIR, isLoopback, isSafeTransport } from '@muster/local-conventions';
import ipaddr from 'ipaddr.js';
import { MongoClient } from 'mongodb';

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'];

export const PROCESS_ROLES = ['api', 'projector', 'reactor'] as const;

export type ProcessRole = (typeof PROCESS_ROLES)[number];

export abstract class Settings {
  abstract readonly roles: readonly ProcessRole[];
  /** Of each large projection. It must be the same in every process. */
  abstract readonly partitions: number;
  abstract readonly host: string;
  abstract readonly port: number;
  abstract readonly publicUrl?: string;
  abstract readonly dataDir: string;
  abstract readonly logLevel: string;
  abstract readonly eventStoreUrl?: string;
  abstract readonly eventStorePrefix: string;
  abstract readonly mongoUrl?: string;
  abstract readonly oidcIssuer?: string;
  abstract readonly oidcAudiences: NonEmpty<string>;
  abstract readonly oidcClientId?: string;
  abstract readonly oidcClientSecret?: string;
  abstract readonly oidcGroupsClaim: string;
  abstract readonly oidcSubjectClaim?: string;
  abstract readonly oidcScopes: string[];
  abstract readonly operators?: string[];
  abstract readonly metricsToken?: string;
  abstract readonly keys?: NonEmpty<Buffer>;
  /** Requests a second for each caller. Zero is no limit. */
  abstract readonly rateLimit: number;
  abstract readonly cacheBytes: number;
  /** Host names, addresses and CIDR ranges that webhooks may reach although they are private. */
  abstract readonly webhookAllow: string[];
  /** The `children` limits of an agent whose runtime policy does not set its own. */
  abstract readonly subagents: { maxDepth: number; timeoutSeconds: number };
}

type Environment = Record<string, string | undefined>;

/** Names every bad setting at once. It never repeats a value, which might hold a password. */
export function readSettings(env: Environment): Settings {
  const faults: string[] = [];
  const read = <T = string>(
    name: string,
    rule = '',
    parse: (text: string) => T | undefined = (text) => text as T,
  ): T | undefined => {
    const text = env[name]?.trim();
    const value = text ? attempt(() => parse(text)) : undefined;
    if (text && value === undefined) faults.push(`${name} must be ${rule}.`);
    return value;
  };

  const settings: Settings = {
    roles: read('MUSTER_ROLES', `any of ${PROCESS_ROLES.join(', ')}, separated by commas`, toRoles) ?? PROCESS_ROLES,
    partitions: read('MUSTER_PARTITIONS', 'a whole number from 1 to 64', integerParser(1, 64)) ?? 4,
    host: read('HOST', 'a host name or an IP address', when(isHost)) ?? '127.0.0.1',
    port: read('PORT', 'a whole number from 0 to 65535', integerParser(0, 65_535)) ?? 3000,
    publicUrl: read('PUBLIC_URL', 'an http or https address with no path', toOrigin),
    dataDir: resolve(read('MUSTER_DATA_DIR') ?? DEFAULT_DATA_DIR),
    logLevel:
      read(
        'LOG_LEVEL',
        `one of ${LOG_LEVELS.join(', ')}`,
        when((level) => LOG_LEVELS.includes(level)),
      ) ?? 'info',
    eventStoreUrl: read(
      'EVENTSTORE_URL',
      'an esdb:// or kurrentdb:// connection string',
      unlessThrown(assertConnectionString),
    ),
    eventStorePrefix:
      read(
        'EVENTSTORE_STREAM_PREFIX',
        'letters, digits, "_" or "."',
        when((text) => /^[\w.]{1,64}$/.test(text)),
      ) ?? '',
    mongoUrl: read(
      'MONGODB_URL',
      'a mongodb:// or mongodb+srv:// connection string, with only options that the driver knows',
      unlessThrown((url) => new MongoClient(url)),
    ),
    oidcIssuer: read('OIDC_ISSUER', 'an https address, or an http address on loopback', when(isSafeTransport)),
    oidcAudiences: read('OIDC_AUDIENCE', 'one or more audiences, separated by commas', toList) ?? ['muster'],
    oidcClientId: read('OIDC_CLIENT_ID'),
    oidcClientSecret: read('OIDC_CLIENT_SECRET'),
    oidcGroupsClaim: read('OIDC_GROUPS_CLAIM') ?? 'groups',
    oidcSubjectClaim: read('OIDC_SUBJECT_CLAIM'),
    oidcScopes: read('OIDC_SCOPES', 'scopes, separated by spaces or commas', toScopes) ?? ['profile'],
    metricsToken: read(
      'MUSTER_METRICS_TOKEN',
      'at least 16 characters, with no spaces (openssl rand -base64 32)',
      when((token) => /^[\x21-\x7e]{16,}$/.test(token)),
    ),
    operators: read('MUSTER_ADMINS', 'subjects, separated by commas', toList),
    keys: read('MUSTER_KEYS', 'base64 keys of 32 bytes each, separated by commas (openssl rand -base64 32)', toKeys),
    rateLimit:
      read('MUSTER_RATE_LIMIT', 'a whole number of requests a second, or 0 for no limit', integerParser(0, 1e9)) ??
      5_000,
    cacheBytes: 2 ** 20 * (read('MUSTER_CACHE_MB', 'a whole number from 8 to 16384', integerParser(8, 16_384)) ?? 128),
    webhookAllow:
      read('MUSTER_WEBHOOK_ALLOW', 'host names, addresses or CIDR ranges, separated by commas', toTargets) ?? [],
    subagents: {
      maxDepth: read('AIHUMMER_SUBAGENT_MAX_DEPTH', 'a whole number from 0 to 4', integerParser(0, 4)) ?? 1,
      timeoutSeconds:
        read('AIHUMMER_SUBAGENT_TIMEOUT_SEC', 'a whole number from 1 to 172800', integerParser(1, 172_800)) ?? 900,
    },
  };
  if (faults.length === 0) faults.push(...faultsBetween(settings));
  if (faults.length > 0) throw new StartupError(faults.join('\n'));
  return settings;
}

function faultsBetween(settings: Settings): string[] {
  const { host, publicUrl, eventStoreUrl, keys, oidcIssuer, oidcClientId, oidcClientSecret } = settings;
  const isLocal = oidcIssuer === undefined;
  const loopbackOnly = 'must be on loopback unless OIDC_ISSUER is set: the local provider serves this machine only.';
  const rules: [broken: boolean, fault: string][] = [
    [isLocal && !isLoopback(host), `HOST ${loopbackOnly}`],
    [isLocal && publicUrl !== undefined && !isLoopback(new URL(publicUrl).hostname), `PUBLIC_URL ${loopbackOnly}`],
    [isLocal && oidcClientId !== undefined, 'OIDC_CLIENT_ID needs OIDC_ISSUER.'],
    [isLocal && settings.oidcSubjectClaim !== undefined, 'OIDC_SUBJECT_CLAIM needs OIDC_ISSUER.'],
    [oidcClientSecret !== undefined && oidcClientId === undefined, 'OIDC_CLIENT_SECRET needs OIDC_CLIENT_ID.'],
    [
      eventStoreUrl !== undefined && !keys,
      'MUSTER_KEYS is required with EVENTSTORE_URL. Make a key with: openssl rand -base64 32',
    ],
  ];
  return rules.filter(([broken]) => broken).map(([, fault]) => fault);
}

export function toKeys(text: string): NonEmpty<Buffer> | undefined {
  const keys = toList(text);
  const areValid = keys?.every((key) => /^[\w+/-]{43}=?$/.test(key));
  return areValid ? (keys?.map((key) => Buffer.from(key, 'base64')) as NonEmpty<Buffer>) : undefined;
}

function toList(text: string): NonEmpty<string> | undefined {
  const [first, ...rest] = text.split(',').flatMap((item) => item.trim() || []);
  return first === undefined ? undefined : [first, ...rest];
}

function toRoles(text: string): ProcessRole[] | undefined {
  const given = toList(text.toLowerCase());
  const roles = PROCESS_ROLES.filter((role) => given?.includes(role));
  return given && new Set(given).size === roles.length ? roles : undefined;
}

function toScopes(text: string): string[] | undefined {
  const scopes = text.split(/[\s,]+/).filter((scope) => scope !== '' && scope !== 'openid');
  return scopes.every((scope) => /^[\x21\x23-\x5b\x5d-\x7e]+$/.test(scope)) ? scopes : undefined;
}

function toTargets(text: string): string[] | undefined {
  const targets = toList(text.toLowerCase());
  return targets?.every((target) => isHost(target) || ipaddr.isValidCIDR(target)) ? targets : undefined;
}

function isHost(text: string): boolean {
  return isIP(text) > 0 || /^[\w.-]+$/.test(text);
}

function integerParser(min: number, max: number): (text: string) => number | undefined {
  return (text) => (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max ? Number(text) : undefined);
}

function toOrigin(text: string): string | undefined {
  const { protocol, origin, href } = new URL(text);
  return /^https?:$/.test(protocol) && href === `${origin}/` ? origin : undefined;
}

function when(isValid: (text: string) => boolean): (text: string) => string | undefined {
  return (text) => (isValid(text) ? text : undefined);
}

function unlessThrown(check: (text: string) => unknown): (text: string) => string {
  return (text) => {
    check(text);
    return text;
  };
}

function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
