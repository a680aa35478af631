import { getSystemErrorMap, inspect } from 'node:util';
import { MusterError, MusterUnreachable } from '@muster/client';
import { messageOf, type FieldError } from '@muster/domain';
import { CommanderError } from 'commander';
import { ClosedPipe, printStderr } from './output/terminal';

export const EXIT = { failed: 1, usage: 2, denied: 3, not_found: 4, conflict: 5, unavailable: 6, changes: 7 } as const;

export const EXIT_STATUSES = `Exit status:
  0 done   1 failed   2 wrong usage   3 not signed in, or not allowed
  4 not found   5 conflict   6 no answer, or a store is down
  7 a dry run of import found changes`;

type Kind = keyof typeof EXIT;

const KIND_OF_STATUS: Partial<Record<number, Kind>> = {
  401: 'denied',
  403: 'denied',
  404: 'not_found',
  409: 'conflict',
  412: 'conflict',
  429: 'unavailable',
  502: 'unavailable',
  503: 'unavailable',
  504: 'unavailable',
};

const FLAG_BY_PARAMETER: Partial<Record<string, string>> = {
  after: '--after',
  asOf: '--as-of',
  correlationId: '--correlation-id',
  excludeTypes: '--exclude-type',
  expiresAt: '--expires',
  from: '--from',
  to: '--to',
  types: '--type',
};

/** An error that the user can fix. It is shown without a stack trace. */
export class Failure extends Error {
  override readonly name = 'Failure';

  constructor(
    readonly kind: Kind,
    message: string,
    readonly details: { hints?: string[]; code?: string; errors?: FieldError[] } = {},
  ) {
    super(message);
  }

  withHints(...hints: string[]): Failure {
    return new Failure(this.kind, this.message, {
      ...this.details,
      hints: [...(this.details.hints ?? []), ...hints],
    });
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): error is MusterError {
  return error instanceof MusterError && statuses.includes(error.status);
}

/** A `catch` handler for a 404 or a missing file. */
export function ignoreNotFound(error: unknown): undefined {
  if (hasStatus(error, 404) || (error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
  throw error;
}

/** Describes a file system error without its code and syscall: "no such file or directory". */
export function causeOf(error: unknown): string {
  const { code, errno = 0 } = error as NodeJS.ErrnoException;
  if (code === 'EISDIR') return 'it is a folder';
  return getSystemErrorMap().get(errno)?.[1] ?? messageOf(error);
}

export function failureOf(error: unknown): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof MusterError) return fromApiError(error);
  if (error instanceof MusterUnreachable)
    return new Failure('unavailable', error.message, { hints: [rootCause(error)] });
  if (error instanceof Error && 'syscall' in error && 'path' in error)
    return new Failure('failed', `Cannot use ${String(error.path)}: ${causeOf(error)}.`);
  // Match by name, because importing StartupError would load the server's modules.
  if (error instanceof Error && (error.name === 'StartupError' || 'syscall' in error)) {
    const [first = '', ...hints] = error.message.split('\n');
    return new Failure('failed', first, { hints });
  }
  // The client throws a RangeError for an id that is empty, "." or "..".
  if (error instanceof RangeError) return new Failure('usage', error.message);
  return new Failure('failed', messageOf(error), { code: 'unexpected', hints: inspect(error).split('\n') });
}

/** The server's messages name headers and parameters, so they are reworded in terms of the CLI's flags. */
function fromApiError({ status, code, message, errors }: MusterError): Failure {
  if (code === 'workspace_required')
    return new Failure('usage', 'You are in several workspaces. Name one with --workspace.', { code });
  if (code === 'has_reports')
    return new Failure('conflict', 'Other agents report to this one. Give --reassign-to a manager, or "none".', {
      code,
    });

  const hints: string[] = [];
  if (code === 'workspace_not_found') hints.push('`muster whoami` lists your workspaces.');
  else if (code !== 'name_taken') {
    for (const { path, message: cause } of errors) {
      const [original, reworded] = [`${path} ${cause}`, `${FLAG_BY_PARAMETER[path] ?? path} ${cause}`];
      if (message.includes(original)) message = message.replace(original, () => reworded);
      else hints.push(reworded);
    }
  }
  return new Failure(KIND_OF_STATUS[status] ?? 'failed', message, { code, errors, hints });
}

export function rootCause(error: unknown): string {
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : (error as Error).cause;
  return cause instanceof Error ? rootCause(cause) : messageOf(error);
}

export async function reportFailure(error: unknown, isJson: boolean): Promise<void> {
  if (error instanceof ClosedPipe) return;
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
    return;
  }
  const { kind, message, details } = failureOf(error);
  const { hints = [], code = kind, errors = [] } = details;
  process.exitCode = EXIT[kind];
  await printStderr(isJson ? [JSON.stringify({ error: { code, message, errors, hints } })] : [message, ...hints]);
}
