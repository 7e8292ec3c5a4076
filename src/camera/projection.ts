import { clamp } from 'es-toolkit';
import { toRadians } from '../math/scalars.ts';
import type { Size } from '../math/geometry.ts';
import { DEFAULT_IMAGE } from '../presets/image.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import type { Camera } from '../presets/mandelbox/camera.ts';

/** The height of the image plane at distance 1. The limits of the half-angle are Mandelbulb3D's. */
export const getImagePlaneHeight = ({ fov }: Pick<Camera, 'fov'>): number =>
  2 * Math.tan(clamp(toRadians(fov) / 2, 0.01, 1.5));

/** The vertical field of view in radians, for the equiangular lenses. */
export const getVerticalFov = ({ fov, lens }: Camera): number => (lens === 'panorama' ? Math.PI : toRadians(fov));

/** Mandelbulb3D's fog depth is √(distance from the near plane + offset·near) − √(offset·near). */
export const computeFogOffset = (camera: Camera): number =>
  getImagePlaneHeight(camera) / Math.max(0.02, getVerticalFov(camera));

/** A ray stops `base + growth·depth` from the surface. */
export interface HitTolerance {
  base: number;
  growth: number;
}

/** The size whose pixels are the unit of `marching.hitEpsilon`. */
export const getReferenceSize = ({ image, referenceSize }: MandelboxPreset, renderSize: Size = DEFAULT_IMAGE): Size =>
  referenceSize === 'auto' ? renderSize : (referenceSize ?? image ?? renderSize);

export function computeHitTolerance(preset: MandelboxPreset, renderSize?: Size): HitTolerance {
  const { camera, marching } = preset;
  const epsilonFraction = marching.hitEpsilon / getReferenceSize(preset, renderSize).height;
  const mandelbulb3dMarching = marching.mandelbulb3d;
  if (!mandelbulb3dMarching || camera.near === 0) {
    return {
      base: 0,
      growth: epsilonFraction * (camera.lens === 'pinhole' ? getImagePlaneHeight(camera) : getVerticalFov(camera)),
    };
  }
  return {
    base: epsilonFraction * camera.near * getImagePlaneHeight(camera),
    growth: mandelbulb3dMarching.epsilonGrows ? epsilonFraction * getVerticalFov(camera) : 0,
  };
}
