// Mandelbulb3D's rays start on a plane, one step width apart, and the eye lies `near` behind that plane.
import type { Size } from '../../math/geometry.ts';
import { Vector3 } from 'three/src/math/Vector3.js';
import { InputError } from '../../parameters/input-error.ts';
import type { Camera } from '../../presets/mandelbox/camera.ts';
import { getImagePlaneHeight } from '../../camera/projection.ts';
import { getCameraBasis, basisToQuaternion } from '../../math/orientation.ts';
import { headerStruct, cameraStruct } from './layout.ts';

const LENSES: Camera['lens'][] = ['common', 'pinhole', 'panorama'];

/** The width of the start plane at a zoom of 1. */
const UNZOOMED_WIDTH = 2.1345;

/** The distance from the eye to Mandelbulb3D's rotation pivot, divided by `near`. */
const PIVOT_TO_NEAR_RATIO = 4;

/** A camera in the file's units, with `near` and `far` resolved to numbers. */
export type Pose = Omit<Camera, 'position' | 'far'> & { eye: Vector3; far: number };

export const computeStepWidth = (pose: Pose, { height }: Size): number =>
  (pose.near * getImagePlaneHeight(pose)) / height;

/** A ray's direction counts columns from 1 and its origin from 0, which puts the eye one step to the left. */
const getEyeShift = (lens: Camera['lens'], stepWidth: number): number => (lens === 'panorama' ? 0 : stepWidth);

export function readCamera(file: Uint8Array): Camera {
  const { width, height } = headerStruct.get(file);
  const { zStart, zEnd, mid, zoom, fov, optic, ...stored } = cameraStruct.get(file);
  const [right, down, forward] = [stored.right, stored.down, stored.forward].map((axis) =>
    new Vector3(...axis).normalize(),
  ) as [Vector3, Vector3, Vector3];
  if (!(right.clone().cross(down).dot(forward) > 0.9 && zoom > 0))
    throw new InputError('this Mandelbulb3D preset is damaged: it has no valid camera');
  const lens = LENSES[optic] ?? 'common';
  const stepWidth = UNZOOMED_WIDTH / (zoom * width);
  const near = (stepWidth * height) / getImagePlaneHeight({ fov });
  const eye = new Vector3(...mid)
    .addScaledVector(forward, zStart - mid[2] - near)
    .addScaledVector(right, -getEyeShift(lens, stepWidth));
  return {
    position: eye.toArray().map(String) as Camera['position'],
    quaternion: basisToQuaternion({ right, down, forward }),
    fov,
    lens,
    near,
    far: near + Math.max(0, zEnd - zStart),
  };
}

export function writeCamera(file: Uint8Array, pose: Pose, size: Size): void {
  const { eye, near, far, fov, lens } = pose;
  const { right, down, forward } = getCameraBasis(pose.quaternion);
  const stepWidth = computeStepWidth(pose, size);
  const pivot = PIVOT_TO_NEAR_RATIO * near;
  const mid = eye.clone().addScaledVector(forward, pivot).addScaledVector(right, getEyeShift(lens, stepWidth));
  const zStart = mid.z - (pivot - near);
  cameraStruct.set(file, {
    zStart,
    zEnd: zStart + (far - near),
    mid: mid.toArray(),
    zoom: UNZOOMED_WIDTH / (stepWidth * size.width),
    fov,
    optic: LENSES.indexOf(lens),
    stepWidth,
    right: right.multiplyScalar(stepWidth).toArray(),
    down: down.multiplyScalar(stepWidth).toArray(),
    forward: forward.multiplyScalar(stepWidth).toArray(),
  });
}
