import type { Vector3 } from 'three';
import type { Camera } from '../../presets/mandelbox/camera.ts';
import { placeCameraAtNearPlane, getForward, getNearPlaneCentre, translatePosition } from '../../camera/pose.ts';
import type { DistanceQuery } from '../../camera/collision.ts';

/** The speed at a `speedMultiplier` of 1. */
const SURFACE_DISTANCES_PER_SECOND = 1.6;
const MAX_LENGTH_SCALE = 4;

/** Limits the growth of the length scale. A decrease applies immediately. */
const MAX_DOUBLINGS_PER_SECOND = 4;

/** The target length scale inside the shape, where the distance estimate is undefined. */
const INTERIOR_LENGTH_SCALE = 0.15;

/** Each substep covers at most this fraction of the distance to the surface, which prevents tunnelling. */
const SUBSTEP_FRACTION = 0.5;
const MAX_SUBSTEP_COUNT = 24;

interface MoveResult {
  camera: Camera;
  /** The fraction of `offset` that was covered, in [0, 1]. */
  freeFraction: number;
}

/** Moves `camera` along `offset` until it collides. A camera that starts inside the shape has no collisions. */
export function moveWithCollision(camera: Camera, offset: Vector3, queryDistance: DistanceQuery): MoveResult {
  // `offset.length()` would underflow at depth, because it squares the components.
  const length = Math.hypot(...offset);
  let position = getNearPlaneCentre(camera);
  const startSpace = queryDistance(position);
  let [space, freeFraction] = [startSpace, 0];
  for (let substep = 0; substep < MAX_SUBSTEP_COUNT && freeFraction < 1 && length > 0; substep++) {
    const stepFraction = startSpace.isFree
      ? Math.min(1 - freeFraction, (SUBSTEP_FRACTION * space.surfaceDistance) / length)
      : 1;
    const nextPosition = translatePosition(
      position,
      offset.clone().multiplyScalar(stepFraction),
      Math.min(length, space.surfaceDistance || length),
    );
    const nextSpace = queryDistance(nextPosition);
    if (startSpace.isFree && !nextSpace.isFree) break;
    [position, space, freeFraction] = [nextPosition, nextSpace, freeFraction + stepFraction];
  }
  if (freeFraction === 0) return { camera, freeFraction };

  // `near` scales with the distance to the surface. A backward move leaves the far plane at its world position.
  const near = startSpace.isFree ? (camera.near * space.surfaceDistance) / startSpace.surfaceDistance : camera.near;
  const backwardDistance = Math.max(0, -freeFraction * offset.dot(getForward(camera)));
  const far = camera.far === 'auto' ? camera.far : camera.far + near - camera.near + backwardDistance;
  return { camera: placeCameraAtNearPlane(position, { ...camera, near, far }), freeFraction };
}

/** Derives the flight speed from a length scale: the distance to the surface, capped and limited in growth rate. */
export class SpeedController {
  private lengthScale = Infinity;

  /** Returns the distance to travel in `seconds`, in world units. */
  getTravelDistance(seconds: number, speedMultiplier: number, camera: Camera, queryDistance: DistanceQuery): number {
    const { surfaceDistance, isFree } = queryDistance(getNearPlaneCentre(camera));
    const targetScale = isFree ? Math.min(surfaceDistance, MAX_LENGTH_SCALE) : INTERIOR_LENGTH_SCALE;
    this.lengthScale = Math.min(
      targetScale,
      this.lengthScale * 2 ** (MAX_DOUBLINGS_PER_SECOND * seconds * Math.max(1, speedMultiplier)),
    );
    return this.lengthScale * SURFACE_DISTANCES_PER_SECOND * speedMultiplier * seconds;
  }

  /** Discards the length scale. Call it after a camera jump, where the previous scale no longer applies. */
  reset(): void {
    this.lengthScale = Infinity;
  }
}
