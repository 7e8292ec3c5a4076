// The 3D keyframes of a zoom from home: a path from open space to the camera, which never enters the solid.
import { Quaternion, Vector3 } from 'three';
import { computeBoundingRadius, computeCameraDistance } from '../../camera/camera-distance.ts';
import {
  computeDistance,
  getForward,
  getNearPlaneCentre,
  getOrientation,
  placeCameraAtNearPlane,
  toVector3,
  withCamera,
} from '../../camera/pose.ts';
import { subtractPositions, translatePosition, type Position } from '../../camera/pose.ts';
import { roundSignificant } from '../../math/scalars.ts';
import type { Keyframe } from '../../presets/animation.ts';
import type { Camera } from '../../presets/mandelbox/camera.ts';
import { isGpuOnly } from '../../presets/mandelbox/shader-code.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { isSegmentClear, measureWaypoint } from './clearance.ts';
import type { ClearanceSearch, Waypoint } from './clearance.ts';
import { computeWaypointTimes } from './flight.ts';
import { planEscape } from './plan-path.ts';
import { createPathSegments } from './smooth-path.ts';

const PULLBACK_DISTANCES = [2, 3, 4, 6, 8, 12, 16, 24, 32];
/** In open space, the distance to the surface is above this fraction of the distance to the origin. */
const OPEN_DISTANCE_RATIO = 0.35;
/** Nearer the origin than this, a position with that ratio may be in a central cavity. */
const MIN_OPEN_RADIUS = 1.5;
/** On the way, the camera looks at the point this many clearances in front of its final position. */
const TARGET_CLEARANCES = 2;

function isInOpenSpace(preset: MandelboxPreset, position: Position): boolean {
  const radius = toVector3(position).length();
  const { surfaceDistance = 0 } = computeCameraDistance(withCamera(preset, { position }));
  return (
    radius > MIN_OPEN_RADIUS && surfaceDistance > OPEN_DISTANCE_RATIO * Math.min(radius, computeBoundingRadius(preset))
  );
}

/** The first position in open space on the camera's axis, behind `end`. */
function findPullbackPosition(preset: MandelboxPreset, end: Position): Position {
  const forward = getForward(preset.camera);
  const candidates = PULLBACK_DISTANCES.map((length) =>
    translatePosition(end, forward.clone().multiplyScalar(-length), 1),
  );
  return candidates.find((position) => isInOpenSpace(preset, position)) ?? candidates.at(-1)!;
}

/** Returns undefined if the straight path from `pullback` is clear, or if `end` is in the solid. */
function* planDetour(
  preset: MandelboxPreset,
  pullback: Position,
  end: Position,
): ClearanceSearch<Waypoint[] | undefined> {
  const [start, goal] = [yield* measureWaypoint(pullback), yield* measureWaypoint(end)];
  if (goal.clearance === 0 || (start.clearance > 0 && (yield* isSegmentClear(start, goal)))) return undefined;
  const path = yield* planEscape(goal, getForward(preset.camera).negate(), (position) =>
    isInOpenSpace(preset, position),
  );
  return path?.reverse() ?? [goal, goal];
}

/** The smallest rotation of `camera` that makes it look from `position` at what it sees from `end`. */
function aimCamera(camera: Camera, position: Position, end: Waypoint): Camera['quaternion'] {
  const forward = getForward(camera);
  const offset = new Vector3(...subtractPositions(end.position, position));
  offset
    .addScaledVector(forward, TARGET_CLEARANCES * end.clearance)
    .divideScalar(Math.hypot(...offset))
    .normalize();
  return new Quaternion().setFromUnitVectors(forward, offset).multiply(getOrientation(camera)).toArray();
}

/** The path of a shape that the CPU cannot evaluate is straight. */
export function* planApproach(preset: MandelboxPreset, seconds: number): ClearanceSearch<Keyframe[]> {
  const { camera } = preset;
  const end = getNearPlaneCentre(camera);
  const pullback = findPullbackPosition(preset, end);
  const detour = isGpuOnly(preset) ? undefined : yield* planDetour(preset, pullback, end);
  const positions = detour?.map(({ position }) => position) ?? [pullback, end];
  const times = detour ? computeWaypointTimes(createPathSegments(detour), seconds) : [0, seconds];
  return positions.map((position, index) => {
    const isLast = index === positions.length - 1;
    // Keyframes move the eye. Its path is parallel to that of the near plane only while the camera does not turn.
    const turns = detour && !isLast && camera.near === 0;
    const pose = {
      position: isLast ? camera.position : placeCameraAtNearPlane(position, camera).position,
      quaternion: turns ? aimCamera(camera, position, detour.at(-1)!) : camera.quaternion,
    };
    const far = camera.far === 'auto' ? {} : { far: camera.far + roundSignificant(computeDistance(position, end)) };
    return { time: times[index]!, camera: { ...pose, ...far } };
  });
}
