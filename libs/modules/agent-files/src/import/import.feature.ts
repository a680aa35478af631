import type { Feature } from '@muster/cqrs';
import { AgentImporter } from './agent-importer.service';
import { AgentPlanner } from './agent-planner.service';
import { BundleReader } from './bundle-reader.service';
import { ImportCommands } from './import.commands';
import { AgentFilesController } from './import.controller';
import { KnownAgents } from './known-agents.service';
import { SkillImporter } from './skill-importer.service';

export const agentFileImportFeature: Feature = {
  controllers: [AgentFilesController],
  providers: [AgentImporter, AgentPlanner, BundleReader, ImportCommands, KnownAgents, SkillImporter],
};
