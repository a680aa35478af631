import { Streams } from '@muster/event-log';
import { Command, CommandHandler, type ICommandHandler } from '@nestjs/cqrs';
import type { Visitor } from '../domain/caller';
import { sessionKey, sessionStream, signOut } from '../domain/session';

export class SignOut extends Command<void> {
  constructor(readonly visitor: Visitor) {
    super();
  }
}

@CommandHandler(SignOut)
export class SignOutHandler implements ICommandHandler<SignOut> {
  constructor(private readonly streams: Streams) {}

  async execute({ visitor }: SignOut): Promise<void> {
    if (visitor.session)
      await this.streams.execute(sessionStream, sessionKey(visitor.session.id), visitor, signOut);
  }
}
