import type { Readable } from 'node:stream';
import { GetRunPrompt } from '@muster/activity';
import { AgentFinder } from '@muster/agents';
import { CommandOf, Handles } from '@muster/cqrs';
import { Refused } from '@muster/domain';
import { EventCatalogue } from '@muster/event-store';
import type { Caller } from '@muster/identity';
import { Injectable } from '@nestjs/common';
import { CommandBus, QueryBus } from '@nestjs/cqrs';
import { ZipFile } from 'yazl';
import { ListAudit } from '../entries/audit.queries';
import { ProveEvent } from '../proofs/proof.queries';
import { IssueSeal } from '../seals/seal.commands';
import { collectEvidence, type EvidenceSource } from './collect';

/** The server holds a whole pack in memory. */
const MAX_EVENTS = 10_000;

export class PackEvidence extends CommandOf<{ caller: Caller; ref: string; from?: string; to?: string }, Readable>() {}

@Injectable()
export class EvidenceCommands {
  constructor(
    private readonly commands: CommandBus,
    private readonly queries: QueryBus,
    private readonly agents: AgentFinder,
    private readonly catalogue: EventCatalogue,
  ) {}

  @Handles(PackEvidence)
  async packEvidence({ caller, ref, from, to }: PackEvidence): Promise<Readable> {
    const agent = await this.agents.find(caller, ref, { includeDeleted: true, auditorSeesPrivate: true });
    const source: EvidenceSource = {
      listAudit: (page) =>
        this.queries.execute(new ListAudit({ caller, filter: { agentId: agent.id, from, to, ...page } })),
      issueSeal: () => this.commands.execute(new IssueSeal({ caller })),
      proveEvent: (eventId, sealId) => this.queries.execute(new ProveEvent({ caller, eventId, sealId })),
      getRunPrompt: (id, runId) => this.queries.execute(new GetRunPrompt({ caller, ref: id, runId })),
    };
    const scope = { agent: agent.definition.name, from: from ?? null, to: to ?? null };
    const evidence = await collectEvidence(source, this.catalogue, scope, { maxEvents: MAX_EVENTS });
    if (!evidence)
      throw new Refused('not_found', 'no_events', 'The audit log has nothing on this agent in that period.');

    const zip = new ZipFile();
    // Compressing thousands of small files at once would take a zlib buffer for each.
    for (const [path, content] of evidence.files) zip.addBuffer(Buffer.from(content), path, { compress: false });
    zip.end();
    return zip.outputStream as Readable;
  }
}
