import { headerOf, problemFor, sendProblem } from '@muster/http';
import { Catch, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';

/** Sends a browser whose sign-in failed to the console, which shows the cause. Other callers get the problem as JSON. */
@Catch()
export class BackToConsole implements ExceptionFilter {
  catch(error: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const { status, code, detail } = problemFor(error);
    if (status === 500 || !headerOf(reply.request, 'accept')?.includes('text/html')) {
      sendProblem(reply, error);
      return;
    }
    reply.failure = { code, cause: error };
    // A cookie and not the URL, so that a link cannot put words on the sign-in page.
    void reply.setCookie('muster_sign_in_error', detail, { path: '/', sameSite: 'lax', maxAge: 60 }).redirect('/');
  }
}
