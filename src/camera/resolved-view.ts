import { getSingleMandelbox } from '../formulas/3d/shape.ts';
import type { Size } from '../math/geometry.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import { computeHitTolerance } from './projection.ts';
import { getCameraPosition, computeCameraDistance, type CameraDistanceInfo } from './camera-distance.ts';

/** The relative error of an f32 position after a few rounded operations. */
const F32_RELATIVE_ERROR = 2 ** -22;

/** The minimum hit epsilon in f32 resolutions. A normal is a difference over one epsilon, and is noisy below this. */
const MIN_EPSILON_RESOLUTIONS = 4;

/** Below this distance to the surface, the derivative of the camera's orbit overflows f64. */
export const MIN_PERTURBATION_DISTANCE = 1e-250;

/** A preset with its automatic values resolved for a frame size. */
export interface ResolvedView3D extends CameraDistanceInfo {
  preset: MandelboxPreset;
  frame: Size;
  /** Whether to use perturbation about the camera's orbit, because f32 cannot distinguish adjacent pixels. */
  isDeep: boolean;
  /** The GPU's unit of length, in world units. */
  unit: number;
}

/** The smallest length that f32 resolves near the camera. */
export const computeF32Resolution = (preset: MandelboxPreset): number =>
  F32_RELATIVE_ERROR *
  Math.max(0.1, Math.hypot(...getCameraPosition(preset)), 2 * (getSingleMandelbox(preset)?.foldingLimit ?? 0));

export function resolveView3D(preset: MandelboxPreset, frame: Size): ResolvedView3D {
  const cameraDistance = computeCameraDistance(preset);
  const nearestDistance = Math.max(cameraDistance.surfaceDistance ?? 0, preset.camera.near, MIN_PERTURBATION_DISTANCE);
  const { base, growth } = computeHitTolerance(preset, frame);
  const exceedsF32 = base + growth * nearestDistance < MIN_EPSILON_RESOLUTIONS * computeF32Resolution(preset);
  const isDeep =
    cameraDistance.deep !== undefined && preset.marching.side === 'outside' && exceedsF32 && nearestDistance < 1;
  return { ...cameraDistance, preset, frame, isDeep, unit: isDeep ? nearestDistance : 1 };
}
