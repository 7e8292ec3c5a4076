// What an export to Kalles Fraktaler or Fraktaler 3 requires of a preset.
import type { Size } from '../../math/geometry.ts';
import { InputError } from '../../parameters/input-error.ts';
import { probeIterationLimit } from '../../perturbation/cpu-probe.ts';
import { DEFAULT_IMAGE } from '../../presets/image.ts';
import type { MandelbrotPreset, Preset } from '../../presets/preset.ts';

/** Returns `preset`, or throws if `program` cannot render it. */
export function assertExportable2D(preset: Preset, program: string): MandelbrotPreset {
  if (preset.scene !== 'mandelbrot') throw new InputError(`cannot export: ${program} draws only 2D views`);
  if (preset.julia) throw new InputError(`cannot export: ${program} does not draw Julia sets`);
  return preset;
}

/** Resolves a `maxIterations` of "auto" by probing on the CPU, which can block the thread for seconds. */
export function getExportIterations(
  preset: MandelbrotPreset,
  size: Size = preset.image ?? DEFAULT_IMAGE,
): { iterations: number; warnings: string[] } {
  if (preset.maxIterations !== 'auto') return { iterations: preset.maxIterations, warnings: [] };
  const { limit, isEstimate } = probeIterationLimit(preset, size);
  const qualifier = isEstimate ? ', an estimate: raise it if the image has flat regions' : '';
  return { iterations: limit, warnings: [`Automatic iterations are written as ${limit}${qualifier}.`] };
}
