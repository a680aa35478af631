import { createPrivateKey, createPublicKey, sign, verify, type KeyObject } from 'node:crypto';
import type { Keyring } from '@muster/event-store';
import { canonicalJson, omit, sha256 } from '@muster/json';
import type { Signed } from './seal.events';

/** What precedes an Ed25519 seed in its PKCS #8 form (RFC 8410). */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

const PURPOSE = 'seal';

export interface SealKey {
  id: string;
  algorithm: 'Ed25519';
  publicKey: string;
}

export function sealKeys(keyring: Keyring): SealKey[] {
  return keyring.keysFor(PURPOSE).map((seed) => describe(privateKeyOf(seed)));
}

export function publicKeysOf(keyring: Keyring): string[] {
  return sealKeys(keyring).map(({ publicKey }) => publicKey);
}

export function withSignature<Statement extends object>(statement: Statement, keyring: Keyring): Statement & Signed {
  const privateKey = privateKeyOf(keyring.keysFor(PURPOSE)[0]);
  const { id: keyId, publicKey } = describe(privateKey);
  const signed = { ...statement, keyId, publicKey };
  return {
    ...signed,
    signature: sign(null, Buffer.from(canonicalJson(signed)), privateKey).toString('base64'),
  };
}

export function isSignedBy(statement: Signed, publicKey: string): boolean {
  try {
    const signed = Buffer.from(canonicalJson(omit(statement, ['signature'])));
    return verify(null, signed, publicKey, Buffer.from(statement.signature, 'base64'));
  } catch {
    return false;
  }
}

function privateKeyOf(seed: Buffer): KeyObject {
  return createPrivateKey({ key: Buffer.concat([PKCS8_PREFIX, seed]), format: 'der', type: 'pkcs8' });
}

function describe(privateKey: KeyObject): SealKey {
  const publicKey = createPublicKey(privateKey).export({ type: 'spki', format: 'pem' }).toString();
  return {
    id: sha256(publicKey).slice(0, 16),
    algorithm: 'Ed25519',
    publicKey,
  };
}
