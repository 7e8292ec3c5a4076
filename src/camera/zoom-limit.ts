// How close to the surface the camera may go, and the warning near that limit.
import type { MandelboxPreset } from '../presets/preset.ts';
import type { CameraDistanceInfo } from './camera-distance.ts';
import { isClipped } from './clip-planes.ts';
import { computeF32Resolution, MIN_PERTURBATION_DISTANCE, type ResolvedView3D } from './resolved-view.ts';

/** The minimum distance to the surface without perturbation, in f32 resolutions. Rounding error dominates below it. */
const MIN_DISTANCE_RESOLUTIONS = 50;
/** The minimum distance to the surface when the camera's orbit reaches a fixed iteration limit. */
const MIN_ITERATION_LIMITED_DISTANCE = 1e-5;
/** Loss of precision is visible below this multiple of `getMinSurfaceDistance`. */
const WARNING_DISTANCE_FACTOR = 8;

const isIterationLimited = ({ iterations }: MandelboxPreset, { deep }: CameraDistanceInfo): boolean =>
  iterations !== 'auto' && deep?.orbit.hasEscaped === false;

/** The minimum distance to the surface that navigation allows. */
export function getMinSurfaceDistance(preset: MandelboxPreset, cameraDistance: CameraDistanceInfo): number {
  if (!cameraDistance.deep) return MIN_DISTANCE_RESOLUTIONS * computeF32Resolution(preset);
  return isIterationLimited(preset, cameraDistance) ? MIN_ITERATION_LIMITED_DISTANCE : MIN_PERTURBATION_DISTANCE;
}

/** Returns a message if precision or the iteration limit prevents further detail at this position. */
export function getPrecisionWarning(view: ResolvedView3D): string | undefined {
  const { preset, deep, iterations, surfaceDistance, isInside } = view;
  if (surfaceDistance === undefined || preset.marching.side !== 'outside' || isClipped(preset)) return undefined;
  if (!isInside && surfaceDistance > WARNING_DISTANCE_FACTOR * getMinSurfaceDistance(preset, view)) return undefined;
  if (isIterationLimited(preset, view))
    return `The detail of ${iterations} iterations ends here. Press I to let them follow the depth.`;
  if (isInside) return 'The camera is inside the solid. Fly out, or go home (H).';
  return `This is as close as ${deep ? 'the Mandelbox' : 'this formula'} can be drawn. Back out with S or the wheel.`;
}
