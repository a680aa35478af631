import type { Schemas } from './types';

/** Muster, or a proxy before it, answered with an error. */
export class MusterError extends Error {
  override readonly name: string = 'MusterError';
  /** How long the answer asked the caller to wait. */
  retryAfterMs?: number;

  constructor(
    readonly status: number,
    /** Stable: go by this, and not by the message. */
    readonly code: string,
    message: string,
    /** Every bad field. */
    readonly errors: Schemas['FieldError'][] = [],
    /** With a refusal of a run's work: whether the run is to go on. */
    readonly directive?: Schemas['Directive'],
  ) {
    super(message);
  }

  static async of(response: Response): Promise<MusterError> {
    const error = await MusterError.read(response);
    const seconds = Number(response.headers.get('retry-after'));
    if (seconds > 0) error.retryAfterMs = seconds * 1000;
    return error;
  }

  private static async read(response: Response): Promise<MusterError> {
    if (!response.headers.get('content-type')?.startsWith('application/problem+json')) {
      await response.body?.cancel();
      const message = `${new URL(response.url).origin} answered ${response.status}, and not as Muster does.`;
      return new MusterError(response.status, 'unexpected_answer', message);
    }
    const problem = (await response.json()) as Schemas['Problem'];
    const { status, code, detail, errors, directive } = problem;
    return code === 'budget_exceeded'
      ? new BudgetExceededError(problem)
      : new MusterError(status, code, detail, errors, directive);
  }
}

/** A cap has too little left for the call. Trying again will not help until the cap rises or its period ends. */
export class BudgetExceededError extends MusterError {
  override readonly name = 'BudgetExceededError';
  /** The cap that is in the way, and how much of it is used. */
  readonly cap: Schemas['CapStatus'];

  constructor(problem: Schemas['Problem']) {
    const { status, code, detail, directive, period, setBy, capCents, spentCents, heldCents, leftCents } = problem;
    super(status, code, detail, [], directive);
    this.cap = { period, setBy, capCents, spentCents, heldCents, leftCents } as Schemas['CapStatus'];
  }
}

/** The reason with which the signal of `watchRun` aborts. */
export class RunStoppedError extends Error {
  override readonly name = 'RunStoppedError';

  constructor(readonly reason: Schemas['StopReason']) {
    super(`Muster stopped the run: ${reason}.`);
  }
}

/** `budgetedFetch` cannot work out what a request may cost, so it did not send it. */
export class UnmeteredRequestError extends Error {
  override readonly name = 'UnmeteredRequestError';

  constructor(what: string) {
    super(`Muster cannot meter ${what}. Send it with a plain fetch, and hold its cost with createHold.`);
  }
}

/** No answer came, after every retry. A write that ends so may yet have been stored. */
export class MusterUnreachable extends Error {
  override readonly name = 'MusterUnreachable';

  constructor(url: string, cause: unknown) {
    super(`No answer came from ${url}.`, { cause });
  }
}
