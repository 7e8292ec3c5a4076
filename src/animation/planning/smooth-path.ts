// Turns a polyline that is clear into waypoints whose interpolated curve is clear.
import { Vector3 } from 'three';
import { computeDistance, subtractPositions, translatePosition, type Position } from '../../camera/pose.ts';
import { interpolatePosition } from '../camera-interpolation.ts';
import type { Interpolator } from '../track.ts';
import { isSegmentClear, measureWaypoint, MIN_CLEARANCE_RATIO } from './clearance.ts';
import type { ClearanceSearch, Waypoint } from './clearance.ts';

/** Less than the polyline's ratio, so that subdivision ends. */
const MIN_CURVE_CLEARANCE_RATIO = MIN_CLEARANCE_RATIO / 2;
const MAX_SUBDIVISION_COUNT = 100;
const MAX_CURVE_STEPS = 4000;

/** The curve that an animation follows from the waypoint at `index` to the next. */
function createPathSegment(path: Waypoint[], index: number): Interpolator<Position> {
  const [from, to] = [path[index]!, path[index + 1]!];
  return interpolatePosition(
    [path[index - 1]?.position, from.position, to.position, path[index + 2]?.position],
    (position) => [from, to].find((end) => end.position === position)?.clearance,
  );
}

export const createPathSegments = (path: Waypoint[]): Interpolator<Position>[] =>
  path.slice(1).map((_, index) => createPathSegment(path, index));

/** Skips waypoints where a straight segment is clear, trying the longest skip first. */
function* shortenPath(path: Waypoint[]): ClearanceSearch<Waypoint[]> {
  const shortened = [path[0]!];
  for (let index = 0; index < path.length - 1;) {
    let stride = path.length - 1 - index;
    while (stride > 1 && !(yield* isSegmentClear(path[index]!, path[index + stride]!)))
      stride = Math.floor(0.7 * stride);
    index += stride;
    shortened.push(path[index]!);
  }
  return shortened;
}

/** Walks the curve in steps that stay within the last clearance. The wide end is first, since it bulges more. */
function* isCurveClear(path: Waypoint[], index: number): ClearanceSearch<boolean> {
  const [from, to] = [path[index]!, path[index + 1]!];
  const { evaluate } = createPathSegment(path, index);
  const isReversed = to.clearance > from.clearance;
  const minClearance = MIN_CURVE_CLEARANCE_RATIO * Math.min(from.clearance, to.clearance);
  let [current, t, step] = [isReversed ? to : from, 0, 0.1];
  for (let stepIndex = 0; stepIndex < MAX_CURVE_STEPS; stepIndex++) {
    const nextT = Math.min(1, t + step);
    const position = nextT < 1 ? evaluate(isReversed ? 1 - nextT : nextT) : (isReversed ? from : to).position;
    if (computeDistance(position, current.position) > current.clearance) {
      step /= 2;
      continue;
    }
    if (nextT === 1) return true;
    [current, t, step] = [yield* measureWaypoint(position), nextT, 1.3 * step];
    if (current.clearance < minClearance) return false;
  }
  return false;
}

function computeMidpoint(from: Waypoint, to: Waypoint): Position {
  const offset = new Vector3(...subtractPositions(to.position, from.position)).divideScalar(2);
  return translatePosition(from.position, offset, Math.hypot(...offset));
}

/** Subdivides each segment whose curve comes too near the solid, which draws the curve towards the polyline. */
export function* smoothPath(polyline: Waypoint[]): ClearanceSearch<Waypoint[] | undefined> {
  const path = yield* shortenPath(polyline);
  const maxLength = path.length + MAX_SUBDIVISION_COUNT;
  for (let index = 0; index < path.length - 1 && path.length > 2; index++) {
    if (yield* isCurveClear(path, index)) continue;
    const midpoint = yield* measureWaypoint(computeMidpoint(path[index]!, path[index + 1]!));
    if (path.length === maxLength || midpoint.clearance === 0) return undefined;
    path.splice(index + 1, 0, midpoint);
    // The previous segment's end tangent has changed.
    index = Math.max(0, index - 1) - 1;
  }
  return path;
}
