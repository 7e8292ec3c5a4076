import type { Exporter } from '../../output/exporter.ts';
import { writeMesh, type MeshJob, type MeshSummary } from '../../output/mesh/write-mesh.ts';
import type { ProgressCallback } from '../../renderers/scene-renderer.ts';
import { withPartialFile } from './partial-file.ts';

export interface MeshExportJob {
  meshJob: MeshJob;
  path: string;
}

export function writeMeshFile(
  { host, signal }: Exporter,
  { meshJob, path }: MeshExportJob,
  onProgress: ProgressCallback,
): Promise<MeshSummary> {
  return withPartialFile(path, async (file) => {
    const summary = await writeMesh({ gpuRenderer: host.gpuRenderer, signal, onProgress }, meshJob, (bytes) =>
      file.append([bytes]),
    );
    signal.throwIfAborted();
    return summary;
  });
}
