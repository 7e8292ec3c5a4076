// The settings of a march inside the solid that the shader and the CPU share.
import { isNumeric } from '../formulas/3d/distance.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import type { HitTolerance } from './projection.ts';
import { computeF32Resolution } from './resolved-view.ts';

export const INTERIOR_BISECTION_COUNT = 6;

/**
 * The least epsilon at the camera, which is 0 for a view from outside. A numeric estimate identifies the solid at any
 * positive epsilon. Any other estimate is positive in the solid too, which is then only where it is below epsilon.
 */
export function computeInteriorEpsilon(preset: MandelboxPreset, { base, growth }: HitTolerance): number {
  const { marching, distanceFunction } = preset;
  if (marching.side === 'outside' || base > 0) return 0;
  return isNumeric(preset) && !distanceFunction && !marching.mandelbulb3d ? computeF32Resolution(preset) : growth;
}
