import type { ModuleManifest } from '@muster/cqrs';
import { agentFileExportFeature } from './export/export.feature';
import { FileStore } from './files/file-store.service';
import { fileStream } from './files/file.decisions';
import { FileWorker } from './format/file-worker.service';
import { agentFileImportFeature } from './import/import.feature';

export const agentFilesModule: ModuleManifest = {
  features: [agentFileExportFeature, agentFileImportFeature],
  providers: [FileStore, FileWorker],
  streams: [fileStream],
};
