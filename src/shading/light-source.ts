// The position of a directional or point light. It is relative to the camera, so it stays exact at any depth.
import { getLightOffset } from '../camera/light-offset.ts';
import { transformCameraToWorld } from '../camera/pose.ts';
import type { BoundConstants, Operations, Vec3Tuple, Vector } from '../formulas/3d/operations.ts';
import { getLightDirection, type Light } from '../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import { evaluate, square } from './arithmetic.ts';
import type { LightIncidence } from './lit-shading.ts';

export type LightSourceConstants = {
  /** From the camera to a point light in reference distances, or the unit vector towards a directional light. */
  offset: Vec3Tuple;
  /** Reference distances per unit of the view, or 0 for a directional light. */
  scale: number;
};

/** Keeps the square of an inverse length, and of a length, within f32. */
const MIN_LENGTH = 1e-18;
/** In the view's unit. A lamp from far deeper is as invisible at this size, and its `scale` stays within f32. */
const MIN_VISIBLE_REFERENCE_DISTANCE = 1e-9;

/** `unit` is the view's unit of length, in world units. */
export function computeLightSource(light: Light, preset: MandelboxPreset, unit = 1): LightSourceConstants {
  const { point, followsCamera } = light;
  if (!point) {
    const direction = getLightDirection(light).toArray();
    return {
      offset: followsCamera ? transformCameraToWorld(preset.camera, ...direction).toArray() : direction,
      scale: 0,
    };
  }
  const offset = getLightOffset(preset.camera, point);
  const referenceDistance = Math.max(point.referenceDistance, MIN_VISIBLE_REFERENCE_DISTANCE * unit);
  return {
    offset: offset.divideScalar(Math.max(referenceDistance, MIN_LENGTH * Math.hypot(...offset))).toArray(),
    scale: unit / referenceDistance,
  };
}

/** `fromEye` is the lit point minus the camera position, in the view's unit. A directional light is very distant. */
export function computeIncidence(
  operations: Operations,
  { offset, scale }: BoundConstants<LightSourceConstants>,
  fromEye: Vector,
): Required<LightIncidence> {
  const toLight = evaluate(operations, offset.sub(fromEye.mul(scale)));
  const length = evaluate(operations, toLight.length().max(1e-6));
  return {
    direction: evaluate(operations, toLight.div(length)),
    attenuation: evaluate(operations, operations.real(1).div(square(length))),
    distance: evaluate(operations, length.div(scale.max(MIN_LENGTH))),
  };
}
