import { jsonBytes } from '@muster/json';
import { Injectable } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { SignInFlow } from './code-flow.strategy';
import { SealedCookies, type CookieKind } from './sealed-cookies.service';

const SIGN_INS: CookieKind<SignInFlow[]> = { name: 'muster_sign_ins', lifetimeSeconds: 600 };

/** A browser drops a cookie of more than 4 KB, and sealing adds a third. */
const MAX_BYTES = 2_500;

/** The sign-ins that a browser has begun, newest first. Each of its tabs can have one. */
@Injectable()
export class OpenSignIns {
  constructor(private readonly cookies: SealedCookies) {}

  async add(reply: FastifyReply, flow: SignInFlow): Promise<void> {
    const flows = [flow, ...(await this.all(reply.request))];
    while (flows.length > 1 && jsonBytes(flows) > MAX_BYTES) flows.pop();
    await this.cookies.set(reply, SIGN_INS, flows);
  }

  /** The one that a callback is for. If none has its state, the newest, so that the provider's own error can be told. */
  async find(callback: FastifyRequest): Promise<SignInFlow | undefined> {
    const [flows, { state }] = [await this.all(callback), callback.query as { state?: unknown }];
    return flows.find((flow) => flow.state === state) ?? flows[0];
  }

  async remove(reply: FastifyReply, { state }: SignInFlow): Promise<void> {
    const others = (await this.all(reply.request)).filter((flow) => flow.state !== state);
    if (others.length > 0) await this.cookies.set(reply, SIGN_INS, others);
    else this.cookies.clear(reply, SIGN_INS);
  }

  private async all(request: FastifyRequest): Promise<SignInFlow[]> {
    return (await this.cookies.get(request, SIGN_INS)) ?? [];
  }
}
