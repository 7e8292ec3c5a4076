// Camera movement. The pivot is the centre of the near plane, which is the effective position of an imported view.
import { clamp } from 'es-toolkit';
import { Quaternion, Vector3 } from 'three';
import { ExactDecimal, offsetCoordinate } from '../bignum/decimal.ts';
import type { Vector2 } from '../math/matrix2.ts';
import type { Camera } from '../presets/mandelbox/camera.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import { getImagePlaneHeight } from './projection.ts';

export type Position = Camera['position'];

export const getOrientation = ({ quaternion }: Camera): Quaternion => new Quaternion(...quaternion).normalize();

/** Rotates a vector from camera space (x right, y up, z backwards) to world space. */
export const transformCameraToWorld = (camera: Camera, x: number, y: number, z: number): Vector3 =>
  new Vector3(x, y, z).applyQuaternion(getOrientation(camera));

export const getForward = (camera: Camera): Vector3 => transformCameraToWorld(camera, 0, 0, -1);

/** The pinhole ray direction through a screen position, given in frame heights from the centre. */
export function getRayDirection(camera: Camera, [x, y]: Vector2): Vector3 {
  const height = getImagePlaneHeight(camera);
  return transformCameraToWorld(camera, x * height, y * height, -1).normalize();
}

/** −1 if the camera is upside down relative to the unit vector `up`, and otherwise 1. */
const getUprightSign = (camera: Camera, up: Vector3): number =>
  transformCameraToWorld(camera, 0, 1, 0).dot(up) < -1e-6 ? -1 : 1;

/** The camera's right and forward axes, projected onto the plane whose unit normal is `up`. */
export function getHorizontalAxes(camera: Camera, up: Vector3): { right: Vector3; forward: Vector3 } {
  const viewDirection = getForward(camera);
  const sinPitch = viewDirection.dot(up);
  const heading =
    Math.abs(sinPitch) > 0.9999 ? transformCameraToWorld(camera, 0, -Math.sign(sinPitch), 0) : viewDirection;
  const forward = heading.projectOnPlane(up).normalize();
  return { forward, right: forward.clone().cross(up).multiplyScalar(getUprightSign(camera, up)) };
}

/** The arguments of `createYawPitchRoll` that turn the camera to the unit vector `direction`. */
export function computeYawPitch(camera: Camera, up: Vector3, direction: Vector3): { yaw: number; pitch: number } {
  const { forward } = getHorizontalAxes(camera, up);
  const getElevation = (vector: Vector3): number => Math.asin(clamp(vector.dot(up), -1, 1));
  const sign = getUprightSign(camera, up);
  return {
    yaw: sign * Math.atan2(forward.clone().cross(direction).dot(up), forward.dot(direction)),
    pitch: sign * (getElevation(direction) - getElevation(getForward(camera))),
  };
}

/** Rolls `camera` until its right axis is perpendicular to `up`, and `up` points to the top of the image. */
export function levelCamera(camera: Camera, up: Vector3): Camera {
  const { x, y } = up.clone().applyQuaternion(getOrientation(camera).invert());
  const roll = Math.atan2(-x, y);
  return Math.abs(roll) < 1e-9 ? camera : rotateCamera(camera, createYawPitchRoll(camera, up, 0, 0, roll));
}

/** Adds `offset` to `position`, with the precision that a surface distance of `scale` requires. */
export function translatePosition(position: Position, offset: Vector3, scale: number): Position {
  const moveAxis = (coordinate: string, axis: number): string => {
    const step = offset.getComponent(axis);
    return step === 0 ? coordinate : offsetCoordinate(coordinate, step, scale);
  };
  return position.map(moveAxis) as Position;
}

/** `a` − `b`, computed exactly and then rounded to f64. */
export const subtractPositions = (a: Position, b: Position): number[] =>
  a.map((coordinate, axis) => ExactDecimal.sub(coordinate, b[axis]!).toNumber());

/** `Vector3.length` would underflow at depth, because it squares the components. */
export const computeDistance = (a: Position, b: Position): number => Math.hypot(...subtractPositions(a, b));

/** Rounds `position` to f64. */
export const toVector3 = (position: Position): Vector3 => new Vector3(...position.map(Number));

export const withCamera = (preset: MandelboxPreset, change: Partial<Camera>): MandelboxPreset => ({
  ...preset,
  camera: { ...preset.camera, ...change },
});

export const getNearPlaneCentre = (camera: Camera): Position =>
  translatePosition(camera.position, getForward(camera).multiplyScalar(camera.near), camera.near);

/** Translates `camera` so that the centre of its near plane is at `nearPlaneCentre`. */
export function placeCameraAtNearPlane(nearPlaneCentre: Position, camera: Camera): Camera {
  return {
    ...camera,
    position: translatePosition(nearPlaneCentre, getForward(camera).multiplyScalar(-camera.near), camera.near),
  };
}

/** A world-space rotation from angles in radians: yaw to the left about `up`, pitch up, and roll to the left. */
export function createYawPitchRoll(camera: Camera, up: Vector3, yaw: number, pitch: number, roll = 0): Quaternion {
  const createAxisRotation = (axis: Vector3, angle: number): Quaternion =>
    new Quaternion().setFromAxisAngle(axis, angle);
  // When the camera is upside down, the yaw axis is inverted so that the image moves in the same direction.
  const vertical = up.clone().multiplyScalar(getUprightSign(camera, up));
  return createAxisRotation(vertical, yaw)
    .multiply(createAxisRotation(transformCameraToWorld(camera, 1, 0, 0), pitch))
    .multiply(createAxisRotation(transformCameraToWorld(camera, 0, 0, 1), roll));
}

export function rotateCamera(camera: Camera, rotation: Quaternion): Camera {
  return placeCameraAtNearPlane(getNearPlaneCentre(camera), {
    ...camera,
    quaternion: getOrientation(camera).premultiply(rotation).toArray(),
  });
}
