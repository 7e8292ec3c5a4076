// Converts between screen positions and camera rays, for every lens. A screen position is in frame heights from the
// centre, with y up.
import { clamp } from 'es-toolkit';
import type { Vector3 } from 'three';
import type { Size } from '../math/geometry.ts';
import type { Vector2 } from '../math/matrix2.ts';
import type { Camera } from '../presets/mandelbox/camera.ts';
import { getForward, getOrientation, transformCameraToWorld } from './pose.ts';
import { getImagePlaneHeight, getVerticalFov } from './projection.ts';

const PROJECTION_ITERATION_COUNT = 12;

/** `start` is the offset from the camera to the ray's point on the near plane. Matches the shader's rays. */
export function createCameraRay(camera: Camera, [x, y]: Vector2, frame: Size): { start: Vector3; direction: Vector3 } {
  const imagePlanePoint = transformCameraToWorld(
    camera,
    x * getImagePlaneHeight(camera),
    y * getImagePlaneHeight(camera),
    -1,
  );
  const isPanorama = camera.lens === 'panorama';
  const start = (isPanorama ? getForward(camera) : imagePlanePoint.clone()).multiplyScalar(camera.near);
  if (camera.lens === 'pinhole') return { start, direction: imagePlanePoint.normalize() };
  const yaw = x * (isPanorama ? (2 * Math.PI * frame.height) / frame.width : getVerticalFov(camera));
  const pitch = y * getVerticalFov(camera);
  const right = Math.sin(yaw) * (isPanorama ? Math.cos(pitch) : 1);
  return {
    start,
    direction: transformCameraToWorld(camera, right, Math.sin(pitch), -Math.cos(yaw) * Math.cos(pitch)).normalize(),
  };
}

/** The screen position whose ray has the world-space `direction`. */
function computeScreenPosition(camera: Camera, direction: Vector3, frame: Size): Vector2 {
  // `normalize` would underflow at depth.
  const { x, y, z } = direction
    .clone()
    .divideScalar(Math.hypot(...direction) || 1)
    .applyQuaternion(getOrientation(camera).invert());
  if (camera.lens === 'panorama')
    return [(Math.atan2(x, -z) / (2 * Math.PI)) * (frame.width / frame.height), Math.asin(y) / Math.PI];
  const planeHeight = -z * getImagePlaneHeight(camera);
  if (camera.lens === 'pinhole') return [x / planeHeight, y / planeHeight];
  // The ray is (sin yaw, sin pitch, cos yaw·cos pitch), which has this length.
  const length = Math.sqrt(2 / (1 + Math.sqrt(Math.max(0, 1 - (2 * x * y) ** 2))));
  const toAngleFraction = (sine: number): number => Math.asin(clamp(sine, -1, 1)) / getVerticalFov(camera);
  return [toAngleFraction(length * x), toAngleFraction(length * y)];
}

/** Returns the screen position of the point at `offset` from the camera, or undefined if it is behind the near plane. */
export function projectToScreen(camera: Camera, offset: Vector3, frame: Size): Vector2 | undefined {
  const depth = offset.dot(getForward(camera));
  if (camera.lens !== 'panorama' && depth <= camera.near) return undefined;
  // A ray's start moves with its screen position, which this damping compensates for.
  const damping = camera.lens === 'panorama' ? 1 : 1 - camera.near / depth;
  let position: Vector2 = [0, 0];
  for (let iteration = 0; iteration < PROJECTION_ITERATION_COUNT; iteration++) {
    const [x, y] = computeScreenPosition(
      camera,
      offset.clone().sub(createCameraRay(camera, position, frame).start),
      frame,
    );
    position = [position[0] + damping * (x - position[0]), position[1] + damping * (y - position[1])];
  }
  return position;
}
