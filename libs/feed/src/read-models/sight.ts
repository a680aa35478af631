import { agentStream, fieldsSetBy, makesVersion, privateTo } from '@muster/agents';
import { decodeAmong, LogTail, Streams, type Position, type RecordedEvent } from '@muster/event-log';
import { streamName, type AgentKey } from '@muster/kernel';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';

/** From this position on, the agent is private to `owner`, or with null to no one. */
interface Turn {
  position: Position;
  owner: string | null;
}

const ALWAYS_SHARED: Turn[] = [{ position: '', owner: null }];

/** Whether someone saw an agent just before an event, and just after it. `before` says nothing of its creation. */
export interface Seen {
  before: boolean;
  after: boolean;
}

/** Who could see each agent at each place in the log, so that what a cursor gives never depends on when it is used. */
@Injectable()
export class Sight {
  private readonly turns = new LRUCache<string, Promise<Turn[]>>({ max: 50_000 });

  constructor(
    private readonly streams: Streams,
    tail: LogTail,
  ) {
    tail.on('rewound', () => this.turns.clear());
    tail.on('event', (event) => {
      if (this.turns.has(event.stream) && maySetVisibility(event)) this.turns.delete(event.stream);
    });
  }

  /** For a position that the tail has reached. A null viewer sees no private agent. */
  async at(key: AgentKey, position: Position, viewer: string | null): Promise<Seen> {
    const turns = await this.turnsOf(key);
    const sees = (turn?: Turn): boolean =>
      turn !== undefined && (turn.owner === null || turn.owner === viewer);
    return {
      before: sees(turns.findLast((turn) => turn.position < position)),
      after: sees(turns.findLast((turn) => turn.position <= position)),
    };
  }

  private turnsOf(key: AgentKey): Promise<Turn[]> {
    const stream = streamName(agentStream.category, key);
    let turns = this.turns.get(stream);
    if (!turns) {
      turns = this.read(key);
      this.turns.set(stream, turns);
      turns.catch(() => this.turns.delete(stream));
    }
    return turns;
  }

  private async read(key: AgentKey): Promise<Turn[]> {
    // Most agents are in memory, and need no replay.
    if ((await this.streams.view(agentStream, key))?.wasEverPrivate === false) return ALWAYS_SHARED;

    const turns: Turn[] = [];
    for await (const { event, state } of this.streams.replay(agentStream, key)) {
      const owner = state ? privateTo(state) : null;
      if (owner !== turns.at(-1)?.owner) turns.push({ position: event.position, owner });
    }
    return turns;
  }
}

function maySetVisibility(recorded: RecordedEvent): boolean {
  try {
    const event = decodeAmong([agentStream], recorded);
    return event !== undefined && makesVersion(event) && 'visibility' in fieldsSetBy(event);
  } catch {
    // The next read of the stream says what is wrong with it. Throwing here would stop the tail.
    return true;
  }
}
