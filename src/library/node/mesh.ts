import { rm } from 'node:fs/promises';
import { pick } from 'es-toolkit';
import { getMeshFormatId } from '../../formats/mesh/index.ts';
import { meshFields, meshOptionsSchema, type MeshOptions } from '../../mesh/options.ts';
import { InputError } from '../../parameters/input-error.ts';
import { validateOptions } from '../../parameters/option-error.ts';
import { OutputLocks } from '../../platform/node/output-locks.ts';
import { resolveOutputPath } from '../../platform/node/output-path.ts';
import { getPartialPath } from '../../platform/node/partial-file.ts';
import type { Preset } from '../../presets/preset.ts';
import type { OutputOptions, PreparedJob } from './run-job.ts';

export interface MeshFileOptions extends Partial<MeshOptions>, OutputOptions {}

export async function prepareMeshJob(preset: Preset, fileOptions: MeshFileOptions): Promise<PreparedJob> {
  const { output, inputPaths = [] } = fileOptions;
  const format = getMeshFormatId(output);
  const options = validateOptions(
    meshOptionsSchema,
    pick(fileOptions, Object.keys(meshFields) as (keyof MeshOptions)[]),
  );
  if (preset.scene !== 'mandelbox') throw new InputError('only a 3D preset has a mesh, and this one is 2D');
  await using locks = new OutputLocks(inputPaths);
  await locks.lockFile(output);
  // A mesh does not resume, and a cancelled child process cannot remove its partial file.
  locks.defer(async () => rm(getPartialPath(await resolveOutputPath(output)), { force: true }));
  return {
    job: { kind: 'mesh', scene: preset.scene, meshJob: { preset, options, format }, path: output },
    locks: locks.move(),
  };
}
