import { within } from '@muster/event-log';
import { isObject, Refused } from '@muster/kernel';
import { Injectable, type ExecutionContext } from '@nestjs/common';
import { AuthGuard } from '@nestjs/passport';
import type { FastifyRequest } from 'fastify';
import { CODE_FLOW, type CodeFlowOptions, type Flow } from '../authentication/code-flow.strategy';
import { SealedCookies, type CookieKind } from '../authentication/cookies';
import { Issuer, PROVIDER_TIMEOUT_MS, providerUnavailable } from '../authentication/issuer';
import { OidcSettings } from '../authentication/oidc-settings';
import { randomToken } from '../authentication/sessions';

export const FLOW: CookieKind<Flow> = { name: 'muster_sign_in', lifetimeSeconds: 600 };

const CALLBACK_PATH = '/auth/callback';

/** A path on this site. Browsers read `//host` and `/\host` as another one. */
const LOCAL_PATH = /^\/(?![/\\])[\x21-\x7e]{0,1000}$/;

declare module 'fastify' {
  interface FastifyRequest {
    flow?: Flow;
  }
}

/** Runs one leg of the authorization code flow, and leaves its `CodeFlowStep` in `request.user`. */
@Injectable()
export class CodeFlowGuard extends AuthGuard(CODE_FLOW) {
  constructor(
    private readonly issuer: Issuer,
    private readonly cookies: SealedCookies,
    private readonly settings: OidcSettings,
  ) {
    super();
  }

  /** The strategy's own token request has no time-out. */
  override canActivate(context: ExecutionContext): Promise<boolean> {
    const leg = super.canActivate(context) as Promise<boolean>;
    return within(2 * PROVIDER_TIMEOUT_MS, leg, () =>
      providerUnavailable(new Error('The token request timed out.')),
    );
  }

  override async getAuthenticateOptions(context: ExecutionContext): Promise<CodeFlowOptions> {
    const { issuer, client, publicUrl } = this.settings;
    if (!client) {
      throw new Refused(
        'not_found',
        'sign_in_not_configured',
        'Browser sign-in needs the setting OIDC_CLIENT_ID.',
      );
    }
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    request.flow = request.routeOptions.url === CALLBACK_PATH ? await this.resume(request) : begin(request);
    const { authorization, token } = await this.issuer.endpoints();
    const provider = {
      issuer,
      authorizationURL: authorization,
      tokenURL: token,
      userInfoURL: '',
      clientID: client.id,
      clientSecret: client.secret ?? '',
      callbackURL: publicUrl + CALLBACK_PATH,
      scope: 'profile',
    };
    return { flow: request.flow, provider };
  }

  override handleRequest<Step>(error: unknown, step: Step | false): Step {
    if (step) return step;
    if (isObject(error) && 'oauthError' in error) throw providerUnavailable(error);
    const said =
      isObject(error) && typeof error.code === 'string' && /^\w{1,40}$/.test(error.code)
        ? ` (${error.code})`
        : '';
    throw signInFailed(`The provider did not confirm this sign-in${said}.`);
  }

  private async resume(request: FastifyRequest): Promise<Flow> {
    const flow = await this.cookies.get(request, FLOW);
    if (!flow)
      throw signInFailed(
        `This sign-in took more than ten minutes, or was not started in this browser at ${this.settings.publicUrl}.`,
      );
    return flow;
  }
}

function begin(request: FastifyRequest): Flow {
  const { returnTo = '/' } = request.query as { returnTo?: unknown };
  if (typeof returnTo !== 'string' || !LOCAL_PATH.test(returnTo))
    throw Refused.field('returnTo', 'must be a path on this site');
  return { state: randomToken(), nonce: randomToken(), verifier: randomToken(), returnTo };
}

export function signInFailed(cause: string): Refused {
  return Refused.unauthenticated('sign_in_failed', `${cause} Start again at /auth/login.`);
}
