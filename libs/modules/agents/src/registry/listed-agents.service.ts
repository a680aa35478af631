import { LRUCache } from 'lru-cache';
import type { Agent } from '../agent';
import { agentFromDoc, type AgentDoc } from './agent-doc.projection';

/** About 2,000 agents. */
const MAX_CACHED_CHARS = 4_000_000;

/**
 * Agents change far less often than they are listed, and parsing them is most of the work of a page. The cache's key is
 * the document's text, so an entry is never out of date.
 */
export class ListedAgents {
  private readonly parsed = new LRUCache<string, Agent>({
    maxSize: MAX_CACHED_CHARS,
    sizeCalculation: (_, json) => json.length,
    memoMethod: (json) => agentFromDoc({ json }),
  });

  /** The same object for as long as the agent is unchanged. */
  from({ json }: Pick<AgentDoc, 'json'>): Agent {
    return this.parsed.memo(json);
  }
}
