import type { ModuleManifest } from '@muster/cqrs';
import { blameFeature } from './blame/blame.feature';
import { AuditProjection } from './entries/audit.projection';
import { auditEntriesFeature } from './entries/entries.feature';
import { evidenceFeature } from './evidence/evidence.feature';
import { exportStream } from './exports/export.events';
import { auditExportsFeature } from './exports/exports.feature';
import { HistoryTree } from './history/history-tree.service';
import { HistoryProjection } from './history/history.projection';
import { WorkspaceHistory } from './history/workspace-history.service';
import { proofsFeature } from './proofs/proofs.feature';
import { redactedWorkspacesStream, redactionStream } from './redactions/redaction.events';
import { redactionsFeature } from './redactions/redactions.feature';
import { RefusalRecorder } from './refusals/refusal-recorder.service';
import { refusalStream } from './refusals/refusal.decisions';
import { sealHeadsStream, sealStream } from './seals/seal.events';
import { SealJob } from './seals/seal.job';
import { sealsFeature } from './seals/seals.feature';

export const auditModule: ModuleManifest = {
  features: [
    blameFeature,
    auditEntriesFeature,
    auditExportsFeature,
    evidenceFeature,
    proofsFeature,
    redactionsFeature,
    sealsFeature,
  ],
  providers: [HistoryTree, RefusalRecorder, WorkspaceHistory],
  streams: [refusalStream, exportStream, sealStream, sealHeadsStream, redactionStream, redactedWorkspacesStream],
  projections: [AuditProjection, HistoryProjection],
  jobs: [SealJob],
};
