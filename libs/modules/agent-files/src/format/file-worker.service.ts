import { Refused } from '@muster/domain';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Piscina } from 'piscina';
import type { ImportFields } from '../import/import.dto';
import type { ParsedFile } from './read-file';
import type { CredentialPlace, FileToRead, ParsedRequest } from './worker';
import type { AgentToWrite } from './write-agent';
import type { SkillToWrite } from './write-skill';

const IDLE_MS = 30_000;

/** Reads and writes agent files on a thread of their own, since one file can take a second of YAML and Markdown. */
@Injectable()
export class FileWorker implements OnApplicationShutdown {
  private readonly pool = new Piscina({
    filename: require.resolve('#agent-file-worker'),
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: IDLE_MS,
  });

  async parseRequest(body: Buffer | undefined): Promise<ImportFields> {
    const parsed = (await this.pool.run(body, { name: 'parseRequest' })) as ParsedRequest;
    if ('fields' in parsed) return parsed.fields;
    const { kind, code, message, errors } = parsed.refusal;
    throw new Refused(kind, code, message, errors);
  }

  read(file: FileToRead): Promise<ParsedFile> {
    return this.pool.run(file, { name: 'read' }) as Promise<ParsedFile>;
  }

  findCredential(content: Uint8Array): Promise<CredentialPlace | undefined> {
    return this.pool.run(content, { name: 'findCredential' }) as Promise<CredentialPlace | undefined>;
  }

  writeAgent(agent: AgentToWrite): Promise<string> {
    return this.pool.run(agent, { name: 'writeAgentFile' }) as Promise<string>;
  }

  writeSkill(skill: SkillToWrite): Promise<string> {
    return this.pool.run(skill, { name: 'writeSkillFile' }) as Promise<string>;
  }

  onApplicationShutdown(): Promise<void> {
    return this.pool.destroy();
  }
}
