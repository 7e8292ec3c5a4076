import type { Vector3 } from 'three';
import { ExactDecimal } from '../bignum/decimal.ts';
import { createCameraRay } from '../camera/screen-space.ts';
import { cpuOperations, toNumber } from '../formulas/3d/cpu-operations.ts';
import type { Size } from '../math/geometry.ts';
import type { Vector2 } from '../math/matrix2.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import { INFINITE_DISTANCE, intersectGround } from './path-model.ts';

const { real, vector } = cpuOperations;

/** The height of the camera above the ground plane, or 0 if the view has none. */
function computeCameraHeight({ shading, camera, pathTracing: { ground } }: MandelboxPreset): number {
  const hasGround = shading === 'path-traced' && ground.enabled;
  return hasGround ? ExactDecimal.sub(camera.position[1], ground.height).toNumber() : 0;
}

/** Returns the offset from the camera to the ground at `screenPosition`, or undefined if that ray misses it. */
export function findGroundHit(preset: MandelboxPreset, screenPosition: Vector2, frame: Size): Vector3 | undefined {
  const { start, direction } = createCameraRay(preset.camera, screenPosition, frame);
  const cameraHeight = computeCameraHeight(preset);
  const heights = { cameraHeight: real(cameraHeight), originHeight: real(cameraHeight + start.y) };
  const distance = toNumber(intersectGround(cpuOperations, heights, vector(...direction.toArray())));
  return distance < INFINITE_DISTANCE ? start.addScaledVector(direction, distance) : undefined;
}
