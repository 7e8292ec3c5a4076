// Mandelbulb3D's hit epsilon is a multiple of a pixel on the start plane. From inside the solid, the studio's has a
// minimum at the camera, which defines the solid, and no distance estimate tells where a start plane fits.
import { median } from 'es-toolkit';
import { getImagePlaneHeight, getReferenceSize } from '../../camera/projection.ts';
import { CpuMarcher } from '../../camera/raycast.ts';
import { isNumeric } from '../../formulas/3d/distance.ts';
import { compileEstimator } from '../../formulas/3d/js/estimator.ts';
import type { Size } from '../../math/geometry.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { computeNearForFreeDistance } from './exportable.ts';
import { DEFAULT_RULES } from './marching.ts';

/**
 * Gives a view from inside the solid a start plane in front of its nearest wall, and the constant epsilon that it has at
 * its median depth. Returns any other preset unchanged.
 */
export function adaptInteriorView(preset: MandelboxPreset, size: Size): MandelboxPreset {
  const { camera, marching } = preset;
  if (marching.side === 'outside' || camera.near > 0) return preset;
  const hits = new CpuMarcher(preset, size, size, compileEstimator)
    .castRayGrid()
    .filter(({ isHit, isInside, depth }) => isHit && isInside && depth > 0);
  if (hits.length === 0) return preset;
  const near = computeNearForFreeDistance(Math.min(...hits.map(({ depth }) => depth)), camera, size);
  // A numeric estimate identifies the solid at any epsilon.
  if (isNumeric(preset)) return { ...preset, camera: { ...camera, near } };
  const pixelWidth = (near * getImagePlaneHeight(camera)) / getReferenceSize(preset, size).height;
  return {
    ...preset,
    camera: { ...camera, near },
    marching: {
      ...marching,
      hitEpsilon: median(hits.map(({ epsilon }) => epsilon)) / pixelWidth,
      mandelbulb3d: { ...(marching.mandelbulb3d ?? DEFAULT_RULES), epsilonGrows: false },
    },
  };
}
