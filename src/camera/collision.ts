import { computeCameraClipHeights } from './clip-planes.ts';
import { computeDistance, withCamera, type Position } from './pose.ts';
import { getCameraPosition, computeCameraDistance } from './camera-distance.ts';
import { getMinSurfaceDistance } from './zoom-limit.ts';
import type { MandelboxPreset } from '../presets/preset.ts';

/** The result of a distance query at one position. */
interface FreeSpace {
  surfaceDistance: number;
  /** True outside the shape, if the surface is farther than the minimum distance that can be rendered. */
  isFree: boolean;
}

export type DistanceQuery = (position: Position) => FreeSpace;

/** The last distance estimate read back for a user distance function, which the CPU cannot evaluate. */
export interface GpuDistanceSample {
  preset: MandelboxPreset;
  surfaceDistance: number;
}

/** Below this height above a clip plane, in world units, only the shape's distance estimate is used. */
const CLIP_MARGIN = 1e-3;

export function createDistanceQuery(preset: MandelboxPreset, gpuSample?: GpuDistanceSample): DistanceQuery {
  return (position) => {
    const movedPreset = withCamera(preset, { position });
    const cameraDistance = computeCameraDistance(movedPreset);
    const estimate =
      cameraDistance.surfaceDistance ??
      (gpuSample ? gpuSample.surfaceDistance - computeDistance(position, gpuSample.preset.camera.position) : 0);
    const eye = getCameraPosition(movedPreset);
    // Far from the shape, some distance estimates exceed the distance to the origin.
    const surfaceDistance = Math.min(estimate * Math.min(1, preset.marching.stepSize), Math.hypot(...eye) / 2 + 0.5);
    const isOutside = preset.marching.side === 'outside' && !cameraDistance.isInside;
    const height = Math.max(...computeCameraClipHeights(movedPreset));
    if (height > CLIP_MARGIN) return { surfaceDistance: Math.max(surfaceDistance, height), isFree: true };
    return { surfaceDistance, isFree: isOutside && estimate > getMinSurfaceDistance(movedPreset, cameraDistance) };
  };
}
