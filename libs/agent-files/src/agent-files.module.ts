import { CatalogueModule } from '@muster/catalogue';
import { Module } from '@nestjs/common';
import { AgentImporter } from './commands/agent-importer';
import { ImportFilesHandler } from './commands/import-files';
import { SkillImporter } from './commands/skill-importer';
import { AgentFilesController } from './http/agent-files.controller';
import { ExportAgentHandler } from './read-models/export-agent';

@Module({
  imports: [CatalogueModule],
  controllers: [AgentFilesController],
  providers: [AgentImporter, SkillImporter, ImportFilesHandler, ExportAgentHandler],
})
export class AgentFilesModule {}
