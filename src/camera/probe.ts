// Probes are low-resolution depth images, from which searches frame a shape or choose a view.
import { clamp } from 'es-toolkit';
import { Matrix4, Quaternion, Vector3 } from 'three';
import type { Size } from '../math/geometry.ts';
import type { Vector2 } from '../math/matrix2.ts';
import type { Search } from '../math/search.ts';
import type { Camera } from '../presets/mandelbox/camera.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import { getImagePlaneHeight } from './projection.ts';

export interface Pose {
  position: Vector3;
  orientation: Quaternion;
}

/** A pinhole camera with one ray through the centre of each cell of `grid`. */
export interface Probe extends Pose {
  /** Gives the shape, the clip planes and the marching settings, but not the camera. */
  preset: MandelboxPreset;
  grid: Size;
  /** The size of the image plane at distance 1. */
  planeSize: Size;
  /** The hit epsilon per unit of depth. */
  tolerance: number;
  far: number;
  /** On the GPU: the offset on the image plane of a second ray per cell, which measures coherence. */
  pixelSize?: number;
}

export interface DepthImage {
  probe: Probe;
  /** Per ray, top row first: the distance to the hit, −1 for a miss, or 0 if the ray starts in the solid. */
  depths: Float32Array;
}

/** A search that yields probes, and resumes with their images. */
export type ProbeSearch<Result, Image extends DepthImage = DepthImage> = Search<Probe[], Image[], Result>;

/** Within these limits, in degrees, every lens but the panorama is close to a pinhole. */
const [MIN_FOV, MAX_FOV] = [15, 100];

/** The lens and the field of view that are nearest to those of `camera`, and that a probe can represent. */
export const getProbeLens = ({ lens, fov }: Camera): Pick<Camera, 'lens' | 'fov'> => ({
  lens: lens === 'panorama' ? 'pinhole' : lens,
  fov: clamp(fov, MIN_FOV, MAX_FOV),
});

/** `aspect` is width / height. */
export function getPlaneSize(camera: Camera, aspect: number): Size {
  const height = getImagePlaneHeight(getProbeLens(camera));
  return { width: height * aspect, height };
}

export const createLookAtPose = (position: Vector3, target: Vector3, up: Vector3): Pose => ({
  position,
  orientation: new Quaternion().setFromRotationMatrix(new Matrix4().lookAt(position, target, up)),
});

/** The point on the image plane of the ray at `rayIndex`, with y up. */
export const getPlanePoint = ({ grid, planeSize }: Probe, rayIndex: number): Vector2 => [
  (((rayIndex % grid.width) + 0.5) / grid.width - 0.5) * planeSize.width,
  (0.5 - (Math.floor(rayIndex / grid.width) + 0.5) / grid.height) * planeSize.height,
];

export const getProbeDirection = (probe: Probe, rayIndex: number): Vector3 =>
  new Vector3(...getPlanePoint(probe, rayIndex), -1).normalize().applyQuaternion(probe.orientation);

export const getHitPoint = ({ probe, depths }: DepthImage, rayIndex: number): Vector3 =>
  getProbeDirection(probe, rayIndex).multiplyScalar(depths[rayIndex]!).add(probe.position);

export function listHitIndices({ depths }: DepthImage): number[] {
  const indices = [];
  for (let index = 0; index < depths.length; index++) if (depths[index]! > 0) indices.push(index);
  return indices;
}

export const listHitPoints = (image: DepthImage): Vector3[] =>
  listHitIndices(image).map((rayIndex) => getHitPoint(image, rayIndex));

/** The depths of the hits, in ascending order. */
export const sortHitDepths = ({ depths }: DepthImage): Float32Array => depths.filter((depth) => depth > 0).sort();

/** The fraction of the rays that hit a surface from outside. */
export const computeCoverage = (image: DepthImage): number => listHitIndices(image).length / image.depths.length;

export const isBlocked = ({ depths }: DepthImage): boolean => depths.includes(0);
