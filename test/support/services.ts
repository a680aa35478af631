import { randomBytes } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { importJWK, SignJWT } from 'jose';

export const services = JSON.parse(process.env.TEST_SERVICES);

/** With it, every test that does not choose its own log runs on this EventStoreDB. */
export const EVENTSTORE_URL = process.env.TEST_EVENTSTORE_URL;

export const OPERATOR = 'operator';

export const unique = (prefix) => `${prefix}_${randomBytes(5).toString('hex')}`;

export const scratchFolder = () => mkdtempSync(join(services.scratch, 'case-'));

export const newKey = () => randomBytes(32).toString('base64');

export const newMongoUrl = (server = services.mongoUrl) => server.replace('/?', `/${unique('test')}?`);

export const silent = { debug() {}, info() {}, warn() {}, error() {} };

/** The settings of an installation with a log and a database of its own. */
export function newInstallation(overrides = {}) {
  return {
    PORT: '0',
    MUSTER_DATA_DIR: scratchFolder(),
    MUSTER_ADMINS: OPERATOR,
    MUSTER_KEYS: newKey(),
    MONGODB_URL: newMongoUrl(),
    OIDC_ISSUER: services.issuer,
    EVENTSTORE_URL,
    EVENTSTORE_STREAM_PREFIX: `${unique('test')}.`,
    ...overrides,
  };
}

/** Signed with the real provider's key, so Muster checks it against that provider's published keys. */
export async function tokenFor(subject, claims = {}, key = services.secrets.signingKey) {
  const exp = Math.floor(Date.now() / 1000) + 3600;
  return new SignJWT({ iss: services.issuer, aud: 'muster', sub: subject, exp, ...claims })
    .setProtectedHeader({ alg: 'RS256', kid: key.kid })
    .sign(await importJWK(key, 'RS256'));
}

/** Repeats a check until it holds, for what Muster does in the background. */
export async function eventually(check, timeoutMs = 30_000) {
  for (const deadline = Date.now() + timeoutMs; ; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export const statusesOf = (answers) => answers.map(({ status }) => status).sort();
