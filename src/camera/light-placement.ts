// Positions lights by screen positions, which are in frame heights from the centre, with y up.
import { Spherical, Vector3 } from 'three';
import type { Size } from '../math/geometry.ts';
import type { Vector2 } from '../math/matrix2.ts';
import { roundSignificant, toDegrees } from '../math/scalars.ts';
import { InputError } from '../parameters/input-error.ts';
import type { Camera } from '../presets/mandelbox/camera.ts';
import {
  getLightDirection,
  LIGHT_NAMES,
  listAllLights,
  type Light,
  type Lighting,
  type PointLight,
} from '../presets/mandelbox/lighting.ts';
import { getLightOffset, getOriginOffset } from './light-offset.ts';
import { getForward, getOrientation, toVector3 } from './pose.ts';
import { createCameraRay, projectToScreen } from './screen-space.ts';

/** A directional light at a right angle to the view has this distance from the centre, and a back light twice that. */
export const SIDE_LIGHT_RADIUS = 0.22;

/** The distance of a new lamp from the surface, as a fraction of the ray's length. */
const LAMP_CLEARANCE = 0.2;
const LAMP_SETTINGS = {
  enabled: true,
  colour: '#ffd9a0',
  intensity: 2,
  castsShadows: true,
  falloff: 'cosine',
} as const;
/** A lamp that is nearer to the surface than this fraction of its coordinates gets the camera position as its origin. */
const MIN_RELATIVE_DISTANCE = 1e-11;
/** The sun and the fill have their own roles. */
const LAMP_NAMES = LIGHT_NAMES.slice(2);

/** Returns `point` at `offset` from the camera. */
const withOffset = (point: Omit<PointLight, 'position'>, camera: Camera, offset: Vector3): PointLight => ({
  ...point,
  position: offset.clone().sub(getOriginOffset(camera, point)).toArray(),
});

/** Returns `lighting` with a lamp on the ray of `screenPosition`, in front of its hit at `hitOffset` from the camera. */
export function addLamp(
  lighting: Lighting,
  camera: Camera,
  frame: Size,
  screenPosition: Vector2,
  hitOffset: Vector3,
): Lighting {
  const name = LAMP_NAMES.find((candidate) => !lighting[candidate]?.enabled);
  if (!name) throw new InputError(`Lights 3 to ${LIGHT_NAMES.length} are all in use. Remove one first.`);
  const { start } = createCameraRay(camera, screenPosition, frame);
  // A cut face on the near plane leaves no free ray.
  const clearance = LAMP_CLEARANCE * (Math.hypot(...hitOffset.clone().sub(start)) || Math.hypot(...hitOffset));
  const needsOrigin = clearance < MIN_RELATIVE_DISTANCE * toVector3(camera.position).length();
  const point = withOffset(
    { ...(needsOrigin && { origin: camera.position }), referenceDistance: roundSignificant(clearance, 3) },
    camera,
    hitOffset.clone().lerp(start, LAMP_CLEARANCE),
  );
  return { ...lighting, [name]: { ...listAllLights(lighting)[LIGHT_NAMES.indexOf(name)], ...LAMP_SETTINGS, point } };
}

/** Where the handle of `light` is. Undefined for a point light behind the camera. */
export function getHandlePosition(light: Light, camera: Camera, frame: Size): Vector2 | undefined {
  if (light.point) return projectToScreen(camera, getLightOffset(camera, light.point), frame);
  const direction = getLightDirection(light);
  const { x, y, z } = light.followsCamera ? direction : direction.applyQuaternion(getOrientation(camera).invert());
  const [radius, angle] = [(SIDE_LIGHT_RADIUS * Math.atan2(Math.hypot(x, y), z)) / (Math.PI / 2), Math.atan2(y, x)];
  return [radius * Math.cos(angle), radius * Math.sin(angle)];
}

/** The inverse of `getHandlePosition`. A point light keeps its distance. */
export function moveHandle(light: Light, camera: Camera, frame: Size, [x, y]: Vector2): Light {
  if (light.point) {
    const currentStart = createCameraRay(camera, getHandlePosition(light, camera, frame) ?? [0, 0], frame).start;
    const distance = Math.hypot(...getLightOffset(camera, light.point).sub(currentStart));
    const { start, direction } = createCameraRay(camera, [x, y], frame);
    return { ...light, point: withOffset(light.point, camera, start.addScaledVector(direction, distance)) };
  }
  const [polarAngle, angle] = [(Math.PI / 2) * Math.min(2, Math.hypot(x, y) / SIDE_LIGHT_RADIUS), Math.atan2(y, x)];
  const direction = new Vector3(Math.cos(angle), Math.sin(angle), 0)
    .multiplyScalar(Math.sin(polarAngle))
    .setZ(Math.cos(polarAngle));
  const { theta, phi } = new Spherical().setFromVector3(
    light.followsCamera ? direction : direction.applyQuaternion(getOrientation(camera)),
  );
  return {
    ...light,
    azimuth: roundSignificant(toDegrees(theta), 4),
    elevation: roundSignificant(90 - toDegrees(phi), 4),
  };
}

/** Multiplies the distance of a point light along its camera ray by `factor`. */
export function scaleLampDistance(light: Light, camera: Camera, frame: Size, factor: number): Light {
  const handlePosition = getHandlePosition(light, camera, frame);
  if (!light.point || !handlePosition) return light;
  const { start } = createCameraRay(camera, handlePosition, frame);
  return { ...light, point: withOffset(light.point, camera, start.lerp(getLightOffset(camera, light.point), factor)) };
}

/** The value of `depthOfField.focus` that makes the point at `offset` from the camera sharp. */
export const computeFocusDistance = (camera: Camera, offset: Vector3): number =>
  camera.lens === 'panorama'
    ? offset.distanceTo(getForward(camera).multiplyScalar(camera.near)) + camera.near
    : offset.dot(getForward(camera));
