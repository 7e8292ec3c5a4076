import { smoothstep } from '../math/scalars.ts';
import type { Easing } from '../presets/animation.ts';

export interface Timing {
  /** The seconds that a smooth segment takes to change its speed. */
  ease: number;
  /** The last segment is followed by the first. */
  isClosed?: boolean;
  /** The default is smooth. */
  getEasing?(segmentIndex: number): Easing;
}

export const hasConstantSpeed = (easing: Easing): boolean => easing === 'linear' || easing === 'repeating';

/** The part of a track between two consecutive keyframes. */
export interface Segment {
  /** The arc length, in any unit in which the speed should be constant. */
  length: number;
  /** Need not be normalised. The motion stops where two segments meet at 90° or more. */
  direction: readonly number[];
}

export interface SegmentPosition {
  segmentIndex: number;
  /** The fraction of the segment's length that has been covered, in [0, 1]. */
  t: number;
}

/** The index of the last of the ascending `values` that is at most `value`, or 0 if there is none. */
export function findIntervalIndex(values: readonly number[], value: number): number {
  let [low, high] = [0, values.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (values[middle]! <= value) low = middle;
    else high = middle;
  }
  return low;
}

/**
 * Maps a time to a position on the segments, reaching each keyframe at its time without overshoot. The speed is
 * constant except within `ease` seconds of a keyframe, where it ramps smoothly to the boundary speed.
 */
export function createTimingFunction(
  times: number[],
  getSegment: (segmentIndex: number) => Segment,
  { ease, isClosed, getEasing = () => 'smooth' }: Timing,
): (time: number) => SegmentPosition {
  const getSegmentDuration = (segmentIndex: number): number => times[segmentIndex + 1]! - times[segmentIndex]!;

  /**
   * The speed at the boundary with the segment at `unwrappedIndex`, relative to the segment's mean speed. It is a
   * harmonic mean, so at most 2.
   */
  function computeBoundarySpeed(segmentIndex: number, unwrappedIndex: number): number {
    const segmentCount = times.length - 1;
    const adjacentIndex = isClosed ? (unwrappedIndex + segmentCount) % segmentCount : unwrappedIndex;
    if (adjacentIndex < 0 || adjacentIndex >= segmentCount || getSegmentDuration(adjacentIndex) === 0) return 0;
    if (['eased', 'step'].includes(getEasing(adjacentIndex))) return 0;
    const [segment, adjacent] = [getSegment(segmentIndex), getSegment(adjacentIndex)];
    const alignment = computeCosine(segment.direction, adjacent.direction);
    const speedRatio =
      segment.length / getSegmentDuration(segmentIndex) / (adjacent.length / getSegmentDuration(adjacentIndex));
    return alignment > 0 && speedRatio >= 0 ? (2 * alignment) / (1 + speedRatio) : 0;
  }

  return (time) => {
    const segmentIndex = Math.min(findIntervalIndex(times, time), times.length - 2);
    const duration = getSegmentDuration(segmentIndex);
    const elapsed = time - times[segmentIndex]!;
    if (elapsed <= 0 || elapsed >= duration) return { segmentIndex, t: elapsed >= duration ? 1 : 0 };
    const easing = getEasing(segmentIndex);
    if (easing === 'step') return { segmentIndex, t: 0 };
    if (easing === 'eased') return { segmentIndex, t: smoothstep(elapsed / duration) };
    const rampDuration = Math.min(ease, duration / 2);
    if (hasConstantSpeed(easing) || rampDuration === 0) return { segmentIndex, t: elapsed / duration };
    const [startSpeed, endSpeed] = [
      computeBoundarySpeed(segmentIndex, segmentIndex - 1),
      computeBoundarySpeed(segmentIndex, segmentIndex + 1),
    ];
    const cruiseSpeed = (duration - (rampDuration * (startSpeed + endSpeed)) / 2) / (duration - rampDuration);
    const computeProgress = (speed: number, interval: number): number =>
      (cruiseSpeed * interval +
        (speed - cruiseSpeed) * rampDuration * integrateRamp(Math.min(1, interval / rampDuration))) /
      duration;
    return {
      segmentIndex,
      t:
        elapsed < duration / 2
          ? computeProgress(startSpeed, elapsed)
          : 1 - computeProgress(endSpeed, duration - elapsed),
    };
  };
}

/** The integral of 1 − smoothstep from 0. */
const integrateRamp = (x: number): number => x - x ** 3 + x ** 4 / 2;

function computeCosine(a: readonly number[], b: readonly number[]): number {
  const [lengthA, lengthB] = [Math.hypot(...a), Math.hypot(...b)];
  return a.reduce((sum, component, axis) => sum + (component / lengthA) * (b[axis]! / lengthB), 0);
}
