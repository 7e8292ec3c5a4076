// Proposes camera poses from what a probe has seen. A point on a ray, before its hit, is known to be outside the solid.
import { Vector3 } from 'three';
import { createLookAtPose, getHitPoint, getProbeDirection, listHitIndices, listHitPoints } from '../camera/probe.ts';
import type { DepthImage, Pose } from '../camera/probe.ts';
import type { Random } from '../math/random.ts';
import { getQuantile } from '../math/scalars.ts';

/** The range of the fraction of a ray's length that remains in front of the new position. */
const REMAINING_FRACTIONS = [0.08, 0.7] as const;
/** In radians. */
const TURN_DEVIATION = 0.25;
const ORBIT_DEVIATION = 0.7;

/** `count` poses that advance along one ray of `image`, and look at the hit of another. */
export function proposeCloserPoses(image: DepthImage, count: number, up: Vector3, random: Random): Pose[] {
  const hitIndices = listHitIndices(image);
  const { probe, depths } = image;
  return Array.from({ length: hitIndices.length > 0 ? count : 0 }, () => {
    const rayIndex = random.pickElement(hitIndices);
    const distance = depths[rayIndex]! * (1 - random.nextLogUniform(...REMAINING_FRACTIONS));
    const position = getProbeDirection(probe, rayIndex).multiplyScalar(distance).add(probe.position);
    return createLookAtPose(position, getHitPoint(image, random.pickElement(hitIndices)), up);
  });
}

/** `count` upright poses at the position of `pose`, which look in nearby directions. */
export function proposeTurnedPoses(
  { position, orientation }: Pose,
  count: number,
  up: Vector3,
  random: Random,
): Pose[] {
  return Array.from({ length: count }, () => {
    const offset = random.nextDirection().multiplyScalar(random.nextGaussian(TURN_DEVIATION));
    const target = offset
      .setZ(-1)
      .applyQuaternion(orientation)
      .multiplyScalar(position.length() || 1);
    return createLookAtPose(position, target.add(position), up);
  });
}

/** `count` upright poses that see the centre of what `image` shows from the same distance, in nearby directions. */
export function proposeOrbitPoses(image: DepthImage, count: number, up: Vector3, random: Random): Pose[] {
  const points = listHitPoints(image);
  if (points.length === 0) return [];
  const { position, orientation } = image.probe;
  const forward = new Vector3(0, 0, -1).applyQuaternion(orientation);
  // The hits lie on the near side, so the centre of a whole shape is at the far end of their depths.
  const depths = Float32Array.from(points, (point) => point.clone().sub(position).dot(forward)).sort();
  const distance = getQuantile(depths, 0.9);
  const target = forward.clone().multiplyScalar(distance).add(position);
  return Array.from({ length: count }, () => {
    const direction = random.nextDirection().multiplyScalar(ORBIT_DEVIATION).sub(forward).setLength(distance);
    return createLookAtPose(direction.add(target), target, up);
  });
}
