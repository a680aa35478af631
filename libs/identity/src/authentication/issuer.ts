import { isSafeTransport, isObject, Refused, Unavailable } from '@muster/kernel';
import { Injectable } from '@nestjs/common';
import { createRemoteJWKSet, errors, jwtVerify, type JWTPayload, type JWTVerifyGetKey } from 'jose';
import type { Principal } from '../domain/caller';
import { OidcSettings } from './oidc-settings';

export const PROVIDER_TIMEOUT_MS = 4_000;

/** Asymmetric only: with HMAC, anyone who knows the public key could sign. */
const ALGORITHMS = [
  'RS256',
  'RS384',
  'RS512',
  'PS256',
  'PS384',
  'PS512',
  'ES256',
  'ES384',
  'ES512',
  'EdDSA',
  'Ed25519',
];

const CLOCK_TOLERANCE_S = 5;

export interface Endpoints {
  authorization: string;
  token: string;
  keys: JWTVerifyGetKey;
}

export interface Verified {
  principal: Principal;
  expiresAt: number;
}

/** The OIDC provider: where it is, and whether a token is really its own. */
@Injectable()
export class Issuer {
  private discovered?: Promise<Endpoints>;

  constructor(private readonly settings: OidcSettings) {}

  /** Looked up on first use, so Muster can start before its provider does. */
  endpoints(): Promise<Endpoints> {
    return (this.discovered ??= this.discover().catch((error: unknown) => {
      this.discovered = undefined;
      throw providerUnavailable(error);
    }));
  }

  async verify(token: string, audience: string): Promise<Verified> {
    const { issuer } = this.settings;
    const options = { issuer, audience, algorithms: ALGORITHMS, clockTolerance: CLOCK_TOLERANCE_S };
    const { payload } = await jwtVerify(token, this.keyFor, {
      ...options,
      requiredClaims: ['exp', 'sub'],
    }).catch((error: unknown) => {
      throw error instanceof Unavailable ? error : rejection(error);
    });
    return { principal: this.principalOf(payload), expiresAt: Number(payload.exp) * 1000 };
  }

  private readonly keyFor: JWTVerifyGetKey = async (header, token) => {
    const { keys } = await this.endpoints();
    try {
      return await keys(header, token);
    } catch (error) {
      const isTokensFault =
        error instanceof errors.JWKSNoMatchingKey || error instanceof errors.JWKSMultipleMatchingKeys;
      throw isTokensFault ? error : providerUnavailable(error);
    }
  };

  private async discover(): Promise<Endpoints> {
    const { issuer } = this.settings;
    const url = `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`;
    const response = await fetch(url, { signal: AbortSignal.timeout(PROVIDER_TIMEOUT_MS) });
    const document: unknown = response.ok ? await response.json() : undefined;
    if (!isObject(document)) throw new Error(`${url} answered ${response.status}.`);
    if (document.issuer !== issuer)
      throw new Error(`OIDC_ISSUER is ${issuer}, but the provider says ${String(document.issuer)}.`);

    const [authorization, token, keys] = [
      document.authorization_endpoint,
      document.token_endpoint,
      document.jwks_uri,
    ].map(String);
    if (!isSafeTransport(String(keys)))
      throw new Error(`The provider's keys are at ${String(keys)}, which is not HTTPS.`);
    const jwks = createRemoteJWKSet(new URL(String(keys)), {
      timeoutDuration: PROVIDER_TIMEOUT_MS,
      cooldownDuration: 5_000,
    });
    return { authorization: String(authorization), token: String(token), keys: jwks };
  }

  private principalOf(claims: JWTPayload): Principal {
    const { sub: subject, name, preferred_username: username, email, client_id: client, azp } = claims;
    if (!isText(subject))
      throw Refused.unauthenticated('invalid_token', 'The token has no usable "sub" claim.');
    return {
      subject,
      name: [name, username, email].find(isText) ?? subject,
      groups: [claims[this.settings.groupsClaim]].flat().filter(isText),
      isClient: subject === client || subject === azp,
    };
  }
}

/** Claims end up in events, so they are held to the same rules as any other stored text. */
function isText(claim: unknown): claim is string {
  return (
    typeof claim === 'string' &&
    claim !== '' &&
    claim.length <= 1024 &&
    claim.isWellFormed() &&
    !claim.includes('\0')
  );
}

export function providerUnavailable(cause: unknown): Unavailable {
  return new Unavailable('identity_provider_unavailable', 'The OIDC provider does not answer as it should.', {
    cause,
  });
}

function rejection(error: unknown): Refused {
  if (error instanceof errors.JWTExpired)
    return Refused.unauthenticated('token_expired', 'The token has expired.');
  const cause =
    error instanceof errors.JWTClaimValidationFailed
      ? `its "${error.claim}" claim is not what this installation expects`
      : 'it is not a JWT that the OIDC provider signed';
  return Refused.unauthenticated('invalid_token', `The token was refused: ${cause}.`);
}
