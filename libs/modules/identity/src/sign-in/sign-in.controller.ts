import { Reply } from '@muster/http';
import { Controller, Get, Post, Req, UseFilters, UseGuards } from '@nestjs/common';
import { CommandBus } from '@nestjs/cqrs';
import { ApiQuery, ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { SignedInCaller } from '../access/caller';
import { permissionsOf, type Permission } from '../access/roles';
import { CurrentSignedIn, Route } from '../access/route.decorator';
import { OidcIssuer } from '../authentication/oidc-issuer.service';
import { membershipOf, type Membership } from '../members/member';
import { MembershipService } from '../members/membership.service';
import { BackToConsole } from './back-to-console.filter';
import { CodeFlowGuard } from './code-flow.guard';
import type { CodeFlowStep, SignInFlow } from './code-flow.strategy';
import { OpenSignIns } from './open-sign-ins.service';
import { SignOut } from './session.commands';
import { SessionService } from './session.service';
import { SignInFailed } from './token-request.service';

type FlowRequest = FastifyRequest & { flow: SignInFlow; user: CodeFlowStep };

export interface Me {
  subject: string;
  name: string;
  groups: string[];
  /** The provider left the groups out of the token, as there were too many. */
  hasGroupOverage: boolean;
  /** Listed in MUSTER_ADMINS. */
  isOperator: boolean;
  workspaces: (Membership & { id: string; name: string; permissions: Permission[] })[];
  /** With a session cookie, send it as X-CSRF-Token on every change. */
  csrfToken: string | null;
}

@ApiTags('Sign-in')
@Controller()
export class SignInController {
  constructor(
    private readonly commands: CommandBus,
    private readonly issuer: OidcIssuer,
    private readonly signIns: OpenSignIns,
    private readonly sessions: SessionService,
    private readonly memberships: MembershipService,
  ) {}

  @Get('auth/login')
  @Route('Send the browser to the OIDC provider', { access: 'public', status: 302 })
  @ApiQuery({ name: 'returnTo', required: false, type: String, description: 'The path to come back to.' })
  @UseGuards(CodeFlowGuard)
  @UseFilters(BackToConsole)
  async login(@Req() { flow, user: step }: FlowRequest, @Reply() reply: FastifyReply): Promise<void> {
    if (!('location' in step)) throw new SignInFailed('This is not the callback.');
    await this.signIns.add(reply, flow);
    void reply.header('location', step.location);
  }

  @Get('auth/callback')
  @Route('Take the browser back from the OIDC provider', { access: 'public', status: 302 })
  @UseGuards(CodeFlowGuard)
  @UseFilters(BackToConsole)
  async callback(@Req() { flow, user: step }: FlowRequest, @Reply() reply: FastifyReply): Promise<void> {
    if (!('unverifiedIdToken' in step)) throw new SignInFailed('The provider sent no code.');
    const principal = await this.issuer.verifyIdToken(step.unverifiedIdToken);
    await this.signIns.remove(reply, flow);
    await this.sessions.open(reply, principal);
    void reply.header('location', flow.returnTo);
  }

  @Post('auth/logout')
  @Route('End the browser session', { access: 'signed-in', status: 204 })
  async logout(@CurrentSignedIn() signedIn: SignedInCaller, @Reply() reply: FastifyReply): Promise<void> {
    await this.commands.execute(new SignOut({ signedIn }));
    this.sessions.clearCookie(reply);
  }

  @Get('v1/me')
  @Route('Who you are, and where you are a member', { access: 'signed-in' })
  async getMe(@CurrentSignedIn() { principal, isOperator, session }: SignedInCaller): Promise<Me> {
    const workspaces = (await this.memberships.allWorkspaces()).flatMap((workspace) => {
      const membership = membershipOf(workspace, principal);
      if (!membership) return [];
      return {
        id: workspace.id,
        name: workspace.name,
        ...membership,
        permissions: permissionsOf(membership.roles),
      };
    });
    const { subject, name, groups, hasGroupOverage } = principal;
    return {
      subject,
      name,
      groups,
      hasGroupOverage,
      isOperator,
      workspaces,
      csrfToken: session?.csrfToken ?? null,
    };
  }
}
