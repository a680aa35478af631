import { IdentityModule } from '@muster/identity';
import { Projections } from '@muster/projections';
import { Module } from '@nestjs/common';
import { ExportHistoryHandler } from './commands/export-history';
import { IssueSealHandler } from './commands/issue-seal';
import { AuditController } from './http/audit.controller';
import { RefusalRecorder } from './http/refusal-recorder';
import { SealsController } from './http/seals.controller';
import { AuditFilters } from './read-models/audit-filters';
import { ListAuditHandler } from './read-models/audit-queries';
import { AuditProjection } from './read-models/audit.projection';
import { GetBlameHandler } from './read-models/blame-query';
import { GetSealHandler, ListSealsHandler, VerifyHistoryHandler } from './read-models/seal-queries';
import { WorkspaceHistory } from './read-models/workspace-history';

@Module({
  imports: [IdentityModule],
  controllers: [AuditController, SealsController],
  providers: [
    AuditFilters,
    AuditProjection,
    RefusalRecorder,
    WorkspaceHistory,
    ExportHistoryHandler,
    IssueSealHandler,
    ListAuditHandler,
    GetBlameHandler,
    ListSealsHandler,
    GetSealHandler,
    VerifyHistoryHandler,
  ],
})
export class AuditModule {
  constructor(projections: Projections, audit: AuditProjection) {
    projections.add(audit);
  }
}
