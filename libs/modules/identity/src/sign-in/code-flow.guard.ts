import { Refused, Unavailable } from '@muster/domain';
import { isObject } from '@muster/json';
import { Injectable, type ExecutionContext } from '@nestjs/common';
import { AuthGuard } from '@nestjs/passport';
import type { FastifyRequest } from 'fastify';
import { OidcIssuer } from '../authentication/oidc-issuer.service';
import { OidcSettings } from '../authentication/oidc-settings';
import { CODE_FLOW, type CodeFlowOptions, type SignInFlow } from './code-flow.strategy';
import { OpenSignIns } from './open-sign-ins.service';
import { randomToken } from './session.service';
import { requestTokens, SignInFailed, signInRejected } from './token-request.service';

const CALLBACK_PATH = '/auth/callback';

/** A path on this site. Browsers read `//host` and `/\host` as another one. */
const LOCAL_PATH = /^\/(?![/\\])[\x21-\x7e]{0,1000}$/;

declare module 'fastify' {
  interface FastifyRequest {
    flow?: SignInFlow;
  }
}

/** Runs one leg of the authorization code flow, and leaves its `CodeFlowStep` in `request.user`. */
@Injectable()
export class CodeFlowGuard extends AuthGuard(CODE_FLOW) {
  constructor(
    private readonly issuer: OidcIssuer,
    private readonly signIns: OpenSignIns,
    private readonly settings: OidcSettings,
  ) {
    super();
  }

  override async getAuthenticateOptions(context: ExecutionContext): Promise<CodeFlowOptions> {
    const { issuer, client, publicUrl, scopes } = this.settings;
    if (!client) {
      throw new Refused('not_found', 'sign_in_not_configured', 'Browser sign-in needs the setting OIDC_CLIENT_ID.');
    }
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    request.flow = request.routeOptions.url === CALLBACK_PATH ? await this.resume(request) : begin(request);
    const endpoints = await this.issuer.endpoints();
    const provider = {
      issuer,
      authorizationURL: endpoints.authorization,
      tokenURL: endpoints.token,
      userInfoURL: '',
      clientID: client.id,
      clientSecret: '',
      callbackURL: publicUrl + CALLBACK_PATH,
      scope: scopes.join(' '),
    };
    return {
      flow: request.flow,
      provider,
      requestTokens: (grant) => requestTokens(endpoints, client, grant),
    };
  }

  override handleRequest<Step>(error: unknown, step: Step | false, info: unknown): Step {
    if (step) return step;
    if (error instanceof Refused || error instanceof Unavailable) throw error;
    const { code, message } = [error, info].find(isObject) ?? {};
    throw signInRejected(code, message);
  }

  private async resume(request: FastifyRequest): Promise<SignInFlow> {
    const flow = await this.signIns.find(request);
    if (!flow)
      throw new SignInFailed(
        `This sign-in took more than ten minutes, or was not started in this browser at ${this.settings.publicUrl}.`,
      );
    return flow;
  }
}

function begin(request: FastifyRequest): SignInFlow {
  const { returnTo = '/' } = request.query as { returnTo?: unknown };
  if (typeof returnTo !== 'string' || !LOCAL_PATH.test(returnTo))
    throw Refused.field('returnTo', 'must be a path on this site');
  return { state: randomToken(), nonce: randomToken(), verifier: randomToken(), returnTo };
}
