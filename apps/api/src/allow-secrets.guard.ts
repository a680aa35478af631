import { isMember, Refused } from '@muster/domain';
import { honoursAllowSecrets } from '@muster/identity';
import { isObject } from '@muster/json';
import type { CanActivate, ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';

/** Takes `allowSecrets` out of the query or the body, so that no request shape has to declare it. */
export class AllowSecretsGuard implements CanActivate {
  canActivate(context: ExecutionContext): boolean {
    const { rules, caller, query, body } = context.switchToHttp().getRequest<FastifyRequest>();
    if (!rules || !caller || !honoursAllowSecrets(rules)) return true;
    for (const part of [query, body].filter(isObject)) {
      const { allowSecrets } = part;
      if (allowSecrets === undefined) continue;
      if (![true, false, 'true', 'false'].includes(allowSecrets as boolean))
        throw Refused.field('allowSecrets', 'must be true or false');
      // An agent must not be able to turn off the check on its own proposals.
      caller.allowSecrets = isMember(caller.actor) && (allowSecrets === true || allowSecrets === 'true');
      delete part.allowSecrets;
    }
    return true;
  }
}
