import { Projections } from '@muster/projections';
import { Module } from '@nestjs/common';
import { AuditController } from './http/audit.controller';
import { ListAuditHandler } from './read-models/audit-queries';
import { AuditProjection } from './read-models/audit.projection';

@Module({ controllers: [AuditController], providers: [AuditProjection, ListAuditHandler] })
export class AuditModule {
  constructor(projections: Projections, audit: AuditProjection) {
    projections.add(audit);
  }
}
