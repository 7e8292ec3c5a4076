// The planner's view of a shape: a point's clearance is the radius of a sphere about it that holds no solid.
import { clamp } from 'es-toolkit';
import { Vector3 } from 'three';
import { createDistanceQuery } from '../../camera/collision.ts';
import { computeDistance, subtractPositions, translatePosition, type Position } from '../../camera/pose.ts';
import type { Search } from '../../math/search.ts';
import { createCheckpoint } from '../../math/time-slices.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';

/** A search that yields positions, and resumes with their clearances: 0 in the solid. */
export type ClearanceSearch<Result> = Search<Position, number, Result>;

export type AsyncClearanceQuery = (position: Position) => Promise<number>;

export interface Waypoint {
  position: Position;
  clearance: number;
}

/** A smaller step size makes rendering more exact than a path needs, and would multiply the planner's work. */
const MIN_STEP_SIZE = 0.25;
/** A segment keeps this fraction of the smaller of its ends' clearances. */
export const MIN_CLEARANCE_RATIO = 0.3;
/** A segment also keeps a cone of this slope free, from the end with the smaller clearance. */
const MIN_CONE_SLOPE = 0.0005;
const MAX_SEGMENT_STEPS = { base: 150, perDoubling: 30 };

/** The fraction of the distance estimate that is trusted to be empty. */
export const getClearanceScale = ({ marching }: MandelboxPreset): number => clamp(marching.stepSize, MIN_STEP_SIZE, 1);

/** For a preset that the CPU can evaluate. */
export function createCpuClearanceQuery(preset: MandelboxPreset): (position: Position) => number {
  const stepSize = getClearanceScale(preset);
  const queryDistance = createDistanceQuery({ ...preset, marching: { ...preset.marching, stepSize } });
  return (position) => {
    const { isFree, surfaceDistance } = queryDistance(position);
    return isFree ? surfaceDistance : 0;
  };
}

/** Lets other tasks run between time slices, since a deep path takes seconds. */
export function createSlicedQuery(preset: MandelboxPreset, signal: AbortSignal): AsyncClearanceQuery {
  const queryClearance = createCpuClearanceQuery(preset);
  const checkpoint = createCheckpoint(signal);
  return async (position) => {
    await checkpoint();
    return queryClearance(position);
  };
}

export function* measureWaypoint(position: Position): ClearanceSearch<Waypoint> {
  return { position, clearance: yield position };
}

/** Whether the straight segment between two waypoints keeps its distance from the solid. */
export function* isSegmentClear(first: Waypoint, second: Waypoint): ClearanceSearch<boolean> {
  const [narrow, wide] = first.clearance < second.clearance ? [first, second] : [second, first];
  const length = computeDistance(wide.position, narrow.position);
  const direction = new Vector3(...subtractPositions(wide.position, narrow.position)).divideScalar(length);
  const doublingCount = Math.log2(1 + length / narrow.clearance);
  let remainingSteps = MAX_SEGMENT_STEPS.base + MAX_SEGMENT_STEPS.perDoubling * doublingCount;
  // Offsets from the narrow end have enough precision all the way to the wide one.
  for (
    let distance = narrow.clearance, clearance = distance;
    distance < length - wide.clearance;
    distance += clearance
  ) {
    clearance = yield translatePosition(narrow.position, direction.clone().multiplyScalar(distance), clearance);
    const coneRadius = Math.min(MIN_CONE_SLOPE * distance, MIN_CLEARANCE_RATIO * wide.clearance);
    if (clearance < Math.max(MIN_CLEARANCE_RATIO * narrow.clearance, coneRadius) || remainingSteps-- < 0) return false;
  }
  return true;
}
