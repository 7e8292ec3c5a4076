// Applies rotations and collision-checked translations to the camera of the 3D preset.
import { Vector3, type Quaternion } from 'three';
import { create } from 'zustand';
import type { Vector2 } from '../../math/matrix2.ts';
import type { Camera } from '../../presets/mandelbox/camera.ts';
import { getForward, rotateCamera } from '../../camera/pose.ts';
import { castCpuRay } from '../../camera/raycast.ts';
import { getUpAxis } from '../../formats/mandelbulb3d/imported-view.ts';
import type { MandelboxRenderer } from '../../renderers/mandelbox/renderer.ts';
import { hasWebGpu, getActiveRenderer, useCanvasStore } from '../../state/canvas.ts';
import { editPreset, getScenePreset } from '../../state/store.ts';
import { moveWithCollision, SpeedController } from './flight.ts';
import { createDistanceQuery, type GpuDistanceSample, type DistanceQuery } from '../../camera/collision.ts';

/** Navigation state that is not part of the preset. */
export const useFlightStore = create<{ speedMultiplier: number; isOrbiting: boolean; gpuSample?: GpuDistanceSample }>(
  () => ({
    speedMultiplier: 1,
    isOrbiting: false,
  }),
);

export const formatSpeed = (multiplier: number): string =>
  `Speed ${multiplier >= 1 ? `×${multiplier}` : `÷${1 / multiplier}`}`;

const speedController = new SpeedController();
/** The position that `setCamera` last wrote. Any other position means that the camera jumped. */
let lastPosition: Camera['position'] | undefined;

export const getCamera = (): Camera => getScenePreset('mandelbox').camera;

export const getUp = (): Vector3 => getUpAxis(getScenePreset('mandelbox'));

const createCurrentDistanceQuery = (): DistanceQuery =>
  createDistanceQuery(getScenePreset('mandelbox'), useFlightStore.getState().gpuSample);

function setCamera(camera: Camera): void {
  editPreset('mandelbox', () => ({ camera }), 'flight');
  lastPosition = getCamera().position;
}

export const applyRotation = (rotation: Quaternion): void => setCamera(rotateCamera(getCamera(), rotation));

/** Moves the camera by `offset`, in world units. Returns the fraction of `offset` covered before a collision. */
export function applyTranslation(offset: Vector3): number {
  const { camera, freeFraction } = moveWithCollision(getCamera(), offset, createCurrentDistanceQuery());
  setCamera(camera);
  return freeFraction;
}

/** Moves along the unit vector `direction` for `seconds`, at a speed proportional to the distance to the surface. */
export function flyInDirection(direction: Vector3, seconds: number): void {
  const camera = getCamera();
  if (camera.position !== lastPosition) speedController.reset();
  const { speedMultiplier } = useFlightStore.getState();
  const distance = speedController.getTravelDistance(seconds, speedMultiplier, camera, createCurrentDistanceQuery());
  applyTranslation(direction.clone().multiplyScalar(distance));
}

/**
 * Returns the vector from the near plane's centre to the surface at `screenPoint`, or undefined if the ray misses.
 * `screenPoint` is in frame heights from the centre of the image.
 */
export async function pickTarget(screenPoint: Vector2): Promise<Vector3 | undefined> {
  if (!hasWebGpu()) {
    const preset = getScenePreset('mandelbox');
    return castCpuRay(preset, screenPoint, useCanvasStore.getState().frame)?.addScaledVector(
      getForward(preset.camera),
      -preset.camera.near,
    );
  }
  const pickResult = await getActiveRenderer<MandelboxRenderer>('mandelbox')?.pickSurface(screenPoint);
  if (!pickResult?.toTarget) return undefined;
  const { camera } = pickResult.preset;
  return new Vector3(...pickResult.toTarget).addScaledVector(getForward(camera), -camera.near);
}
