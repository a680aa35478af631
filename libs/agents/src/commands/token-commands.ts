import { Streams } from '@muster/event-log';
import type { Caller } from '@muster/identity';
import { Ids, omit } from '@muster/kernel';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import { keyOf } from '../domain/agent';
import { issueToken, revokeToken, tokenStream, type AgentToken, type HeldToken } from '../domain/tokens';
import { AgentFinder } from '../read-models/agent-finder';
import { hashToken, mintToken } from '../read-models/agent-tokens';

export interface IssuedToken extends AgentToken {
  /** Shown this once. */
  token: string;
}

export class IssueToken extends Command<IssuedToken> {
  constructor(
    readonly caller: Caller,
    readonly ref: string,
    readonly terms: Partial<Pick<AgentToken, 'name' | 'expiresAt'>>,
  ) {
    super();
  }
}

@CommandHandler(IssueToken)
export class IssueTokenHandler implements ICommandHandler<IssueToken> {
  constructor(
    private readonly finder: AgentFinder,
    private readonly streams: Streams,
    private readonly ids: Ids,
  ) {}

  async execute({ caller, ref, terms: { name = null, expiresAt = null } }: IssueToken): Promise<IssuedToken> {
    const key = keyOf(await this.finder.find(caller, ref));
    const token = mintToken(key);
    const issued = { tokenId: this.ids.next(), name, expiresAt, hash: hashToken(token) };
    const { state } = await this.streams.execute(tokenStream, key, caller, (held, { now }) =>
      issueToken(held, issued, now),
    );
    return { ...omit(state.at(-1) as HeldToken, ['hash']), token };
  }
}

export class RevokeToken extends Command<void> {
  constructor(
    readonly caller: Caller,
    readonly ref: string,
    readonly tokenId: string,
  ) {
    super();
  }
}

@CommandHandler(RevokeToken)
export class RevokeTokenHandler implements ICommandHandler<RevokeToken> {
  constructor(
    private readonly finder: AgentFinder,
    private readonly streams: Streams,
  ) {}

  async execute({ caller, ref, tokenId }: RevokeToken): Promise<void> {
    const key = keyOf(await this.finder.find(caller, ref, { hiddenFromAdmin: true }));
    await this.streams.execute(tokenStream, key, caller, (held) => revokeToken(held, tokenId));
  }
}
