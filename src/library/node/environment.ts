import { openAsBlob } from 'node:fs';
import { access } from 'node:fs/promises';
import { withEnvironmentFile } from '../../formats/environment/data-url.ts';
import { InputError } from '../../parameters/input-error.ts';
import { OptionError } from '../../parameters/option-error.ts';
import { assertNotDirectory } from '../../platform/node/partial-file.ts';
import type { Preset } from '../../presets/preset.ts';

/** Implements the option `environment`. */
export async function applyEnvironment(preset: Preset, path: string): Promise<Preset> {
  if (preset.scene !== 'mandelbox') throw new OptionError('environment', 'the input is not a 3D view');
  await assertNotDirectory(path);
  // The error of `openAsBlob` does not name its cause.
  await access(path);
  return withEnvironmentFile(preset, await openAsBlob(path)).catch((cause: Error) => {
    throw new InputError(`${path}: ${cause.message}`, { cause });
  });
}
