// Quantities derived from the camera's position. They depend only on the preset, so all frames and tiles agree.
import { createCpuEstimator } from '../formulas/3d/cpu-estimator.ts';
import { hasDifsPart } from '../formulas/3d/hybrid-rules.ts';
import { computeCameraOrbit, type CameraOrbit } from '../formulas/3d/perturbation/camera-orbit.ts';
import type { Mandelbox } from '../formulas/3d/catalogue/boxes/mandelbox.ts';
import type { Vec3Tuple } from '../formulas/3d/operations.ts';
import { getSingleMandelbox } from '../formulas/3d/shape.ts';
import { isGpuOnly } from '../presets/mandelbox/shader-code.ts';
import type { MandelboxPreset } from '../presets/preset.ts';

/** Added to the camera's escape count to resolve a pixel, which is about 1e-3 of the distance to the surface. */
const EXTRA_ITERATIONS = 17;
const MAX_AUTO_ITERATIONS = { deep: 2000, f32: 200 };
/** For a camera inside the solid, or a distance function that only the GPU can run. */
const DEFAULT_ITERATIONS = 30;

/** The bounding radius of a shape that has no analytic bound, for `camera.far: "auto"`. */
const DEFAULT_BOUNDING_RADIUS = 40;

export interface CameraDistanceInfo {
  iterations: number;
  /** The distance estimate at the camera. `undefined` for a distance function, which only the GPU can evaluate. */
  surfaceDistance?: number;
  /** The camera's orbit was within the shape's bounds at the iteration limit. */
  isInside: boolean;
  /** The reference orbit for perturbation, which only a single Mandelbox supports. */
  deep?: { box: Mandelbox; orbit: CameraOrbit };
}

export const getCameraPosition = ({ camera }: MandelboxPreset): Vec3Tuple =>
  camera.position.map(Number) as unknown as Vec3Tuple;

export function computeCameraDistance(preset: MandelboxPreset): CameraDistanceInfo {
  const fixedIterations = preset.iterations === 'auto' ? undefined : preset.iterations;
  if (isGpuOnly(preset)) return { iterations: fixedIterations ?? DEFAULT_ITERATIONS, isInside: false };
  const box = getSingleMandelbox(preset);
  return box ? computeMandelboxDistance(preset, box, fixedIterations) : computeHybridDistance(preset, fixedIterations);
}

function computeMandelboxDistance(
  preset: MandelboxPreset,
  box: Mandelbox,
  fixedIterations: number | undefined,
): CameraDistanceInfo {
  const orbit = computeCameraOrbit(
    box,
    preset.julia,
    preset.camera.position,
    fixedIterations ?? MAX_AUTO_ITERATIONS.deep,
  );
  if (fixedIterations === undefined && !orbit.hasEscaped)
    return computeMandelboxDistance(preset, box, DEFAULT_ITERATIONS);
  const radius = Math.hypot(...orbit.z);
  return {
    iterations: fixedIterations ?? orbit.stepCount + EXTRA_ITERATIONS,
    surfaceDistance: radius / orbit.dr,
    isInside: !orbit.hasEscaped && radius < Math.max(box.foldingLimit, Math.sqrt(box.fixedRadius2)) * 3,
    deep: { box, orbit },
  };
}

function computeHybridDistance(preset: MandelboxPreset, fixedIterations: number | undefined): CameraDistanceInfo {
  const { distance, count, isSolid } = createCpuEstimator(
    preset,
    fixedIterations ?? MAX_AUTO_ITERATIONS.f32,
  )(getCameraPosition(preset));
  // A dIFS orbit never escapes, and its distance is negative inside.
  const hasDifs = hasDifsPart(preset);
  return {
    iterations: fixedIterations ?? (isSolid || hasDifs ? DEFAULT_ITERATIONS : count + EXTRA_ITERATIONS),
    surfaceDistance: isSolid || !(distance > 0) ? 0 : distance,
    isInside: isSolid || (hasDifs && distance < 0),
  };
}

/** `camera.far`, or for `"auto"` a distance beyond the shape's bounding sphere. */
export function computeFarDistance(preset: MandelboxPreset): number {
  const { far, near } = preset.camera;
  return far === 'auto' ? near + Math.hypot(...getCameraPosition(preset)) + computeBoundingRadius(preset) : far;
}

export function computeBoundingRadius(preset: MandelboxPreset): number {
  const box = preset.distanceFunction ? undefined : getSingleMandelbox(preset);
  if (!box) return DEFAULT_BOUNDING_RADIUS;
  // A step takes |z| to at least |scale|·(|z| − fold) − |c|, which grows from this radius on.
  const fold = 2 * Math.sqrt(3) * box.foldingLimit + box.fixedRadius2 / Math.sqrt(Math.max(box.minRadius2, 0.01));
  const growth = Math.max(Math.abs(box.scale), 1.05);
  return (fold * (growth + 1) + Math.hypot(...(preset.julia ?? []))) / (growth - 1);
}
