import type { MeshFormatId } from '../../formats/mesh/index.ts';
import { meshOptionsSchema, type MeshOptions } from '../../mesh/options.ts';
import { validateOptions } from '../../parameters/option-error.ts';
import { createPersisted } from '../../state/persisted.ts';

interface MeshSettings {
  format: MeshFormatId;
  /** Without `bounds`, which belong to one shape. */
  options: MeshOptions;
}

export const useMeshSettings = createPersisted<MeshSettings>('mesh', {
  format: 'stl',
  options: meshOptionsSchema.parse({}),
});

export function setMeshOptions(changes: Partial<MeshOptions>): void {
  useMeshSettings.setState(({ options }) => ({
    options: validateOptions(meshOptionsSchema, { ...options, ...changes }),
  }));
}
