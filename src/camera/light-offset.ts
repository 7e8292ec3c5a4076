// The position of a point light relative to the camera, which f64 resolves at any depth.
import { Vector3 } from 'three/src/math/Vector3.js';
import type { Camera } from '../presets/mandelbox/camera.ts';
import type { PointLight } from '../presets/mandelbox/lighting.ts';
import { subtractPositions, type Position } from './pose.ts';

export const WORLD_ORIGIN: Position = ['0', '0', '0'];

/** The offset from `camera` to the point that a light's `position` is measured from. */
export const getOriginOffset = (camera: Camera, { origin = WORLD_ORIGIN }: Pick<PointLight, 'origin'>): Vector3 =>
  new Vector3(...subtractPositions(origin, camera.position));

export const getLightOffset = (camera: Camera, point: PointLight): Vector3 =>
  getOriginOffset(camera, point).add(new Vector3(...point.position));
