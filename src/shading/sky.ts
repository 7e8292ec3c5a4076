// The sky's colour by direction, in any number system.
import type { Bool, Operations, Real, Vector } from '../formulas/3d/operations.ts';
import { complement, computeExp, evaluate, mixVectors, square } from './arithmetic.ts';
import type { LightingSettings } from './settings.ts';

export interface SkyCamera {
  up: Vector;
  /** The sine of half the vertical field of view. */
  sinHalfFov: Real;
}

export function sampleSkyGradient(
  operations: Operations,
  sky: LightingSettings['sky'],
  direction: Vector,
  { up, sinHalfFov }: SkyCamera,
): Vector {
  const { select } = operations;
  const pole = select(direction.y.greaterThan(0), sky.zenith, sky.ground);
  const gradient = mixVectors(sky.horizon, pole, complement(computeExp(square(direction.y).add(0.001).sqrt().mul(-6))));
  const height = evaluate(operations, direction.dot(up).div(sinHalfFov).clamp(-1, 1));
  const backdrop = mixVectors(mixVectors(sky.horizon, sky.ground, height.negate().max(0)), sky.zenith, height.max(0));
  return select(sky.followsCamera, backdrop, gradient);
}

/** The radiance with which the sky lights a path. The ambient colours replace the sky's if they are enabled. */
export function sampleSkylight(
  operations: Operations,
  sky: LightingSettings['sky'],
  direction: Vector,
  camera: SkyCamera,
): Vector {
  const { select } = operations;
  const { ambient, followsCamera, intensity } = sky;
  const height = select(followsCamera, direction.dot(camera.up), direction.y);
  // The cosine-weighted mean of this gradient about a normal is the ambient light of lit shading.
  const ambientColour = mixVectors(ambient.bottom, ambient.top, height.mul(0.75).add(0.5)).max(0);
  return select(ambient.enabled, ambientColour, sampleSkyGradient(operations, sky, direction, camera)).mul(intensity);
}

/** The radiance of the sky in a path-traced image. Its intensity applies only if its colours light the scene. */
export function sampleSkyBackground(
  operations: Operations,
  sky: LightingSettings['sky'],
  direction: Vector,
  camera: SkyCamera,
  hasEnvironmentImage: Bool,
): Vector {
  const gain = operations.select(hasEnvironmentImage.or(sky.ambient.enabled), operations.real(1), sky.intensity);
  return sampleSkyGradient(operations, sky, direction, camera).mul(gain);
}
