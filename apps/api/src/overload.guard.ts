import { Refused, Unavailable } from '@muster/domain';
import { Bulkheads } from '@muster/http';
import type { WriteThrottle } from '@muster/projections';
import type { CanActivate, ExecutionContext } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';

export const BULKHEAD_LIMITS = { running: 64, waiting: 2_000, waitingInAll: 10_000 };

/** A waiting request weighs one, and one more for each this many bytes of its body. */
const BYTES_PER_WEIGHT = 16 * 1024;

/** A batch is hundreds of writes, and more at once would only make reads wait. */
const BATCH_LIMITS = { ...BULKHEAD_LIMITS, running: 3 };

/** The longest that a runtime's write is held back, once it has its turn, while the projectors catch up. */
const MAX_THROTTLE_MS = { single: 1_000, batch: 5_000 };

/**
 * Slows and sheds load. There is one bulkhead for each workspace and permission, and a runtime's writes have their own,
 * so that none can delay the others.
 */
export class OverloadGuard implements CanActivate {
  private readonly bulkheads = { single: new Bulkheads(BULKHEAD_LIMITS), batch: new Bulkheads(BATCH_LIMITS) };

  constructor(private readonly throttle: WriteThrottle) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    const [request, reply] = context.getArgs<[FastifyRequest, FastifyReply]>();
    const { caller, signedIn, rules, body } = request;
    if (!caller && !signedIn) return true;
    const isRuntimeWrite = rules?.access === 'runtime:use' && request.method !== 'GET';
    const size = request.routeOptions.config.isBatch ? 'batch' : 'single';
    const bulkhead = `${caller?.workspaceId ?? ''} ${isRuntimeWrite ? 'runtime writes' : (rules?.access ?? '')}`;
    await this.bulkheads[size].acquire(
      bulkhead,
      1 + Math.floor((Buffer.isBuffer(body) ? body.length : 0) / BYTES_PER_WEIGHT),
    );
    request.releaseBulkhead = () => {
      request.releaseBulkhead = undefined;
      const cause = reply.failure?.cause;
      this.bulkheads[size].release(bulkhead, isOutage(cause) ? cause : undefined);
    };
    if (caller && isRuntimeWrite) await this.throttle.admit(caller.workspaceId, MAX_THROTTLE_MS[size]);

    if (reply.raw.destroyed) {
      request.releaseBulkhead();
      throw new Refused('rate_limited', 'caller_gone', 'The caller hung up before its turn.');
    }
    // The `onSend` hook does not run if a handler writes the response itself.
    reply.raw.on('close', () => request.releaseBulkhead?.());
    return true;
  }
}

/** Other 503 errors concern one stream, secret or read model, so the next request may well succeed. */
function isOutage(cause: unknown): cause is Unavailable {
  return cause instanceof Unavailable && ['event_log_unavailable', 'read_models_unavailable'].includes(cause.code);
}
