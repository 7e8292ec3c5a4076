import { mean } from 'es-toolkit';
import { Quaternion } from 'three/src/math/Quaternion.js';
import { offsetCoordinate } from '../bignum/decimal.ts';
import { subtractPositions, type Position } from '../camera/pose.ts';
import { lerp } from '../math/scalars.ts';
import type { Camera } from '../presets/mandelbox/camera.ts';
import { findIntervalIndex } from './easing.ts';
import type { Interpolator } from './track.ts';

type Vector = readonly number[];

/** The distance from `position` to the surface, or `undefined` if the CPU cannot evaluate it. */
export type SurfaceDistanceFunction = (position: Position) => number | undefined;

const SAMPLES_PER_LOG_UNIT = 6;
const MIN_SAMPLES = 4;
/** The speed is averaged over this many samples on each side, so that small surface features do not cause judder. */
const SMOOTHING_RADIUS = 3;
/** Bounds the slowdown: the arc length of a path that grazes or crosses the surface would otherwise diverge. */
const MAX_SLOWDOWN = 8;
const MIN_SURFACE_DISTANCE = 1e-100;

const scaleVector = (vector: Vector, factor: number): Vector => vector.map((component) => component * factor);

/**
 * A Hermite curve from `from` to `to`, tangent to the adjacent segments from `before` and to `after`. Its arc length is
 * in units of the distance to the surface, so a constant rate in `t` is a speed proportional to that distance.
 */
export function interpolatePosition(
  [before, from, to, after]: [Position | undefined, Position, Position, Position | undefined],
  getSurfaceDistance: SurfaceDistanceFunction,
): Interpolator<Position> {
  const chord = subtractPositions(to, from);
  const chordLength = Math.hypot(...chord);
  if (chordLength === 0) return { length: 0, direction: chord, evaluate: () => from };
  const computeTangent = (secant: Vector): Vector =>
    secant.some(Boolean) ? scaleVector(secant, chordLength / Math.hypot(...secant)) : chord;
  const [startTangent, endTangent] = [
    computeTangent(subtractPositions(to, before ?? from)),
    computeTangent(subtractPositions(after ?? to, from)),
  ];

  // The surface distance is 1-Lipschitz, so its upper bound rises from each end to a peak. Equal steps in the logarithm
  // of that bound are the initial parameterisation, which `slowdowns` corrects.
  const [first = 0, last = 0] = [from, to].map((end) =>
    Math.max(MIN_SURFACE_DISTANCE, getSurfaceDistance(end) ?? chordLength),
  );
  const [start, end] = [Math.min(first, last + chordLength), Math.min(last, first + chordLength)];
  const logLengthToPeak = Math.log1p(Math.max(0, chordLength + (end - start)) / 2 / start);
  const logLength = logLengthToPeak + Math.log1p(Math.max(0, chordLength + (start - end)) / 2 / end);

  function evaluateCurve(logPosition: number): { position: Position; maxSurfaceDistance: number } {
    const isBeforePeak = logPosition < logLengthToPeak;
    const [origin, originDistance, logOffset] = isBeforePeak
      ? [from, start, logPosition]
      : [to, end, logLength - logPosition];
    const t = (originDistance * Math.expm1(logOffset)) / chordLength;
    const offset = isBeforePeak
      ? evaluateHermite(chord, startTangent, endTangent, t)
      : scaleVector(evaluateHermite(chord, endTangent, startTangent, t), -1);
    const maxSurfaceDistance = originDistance * Math.exp(logOffset);
    const position = origin.map((component, axis) =>
      offsetCoordinate(component, offset[axis]!, Math.min(maxSurfaceDistance, chordLength)),
    );
    return { position: position as Position, maxSurfaceDistance };
  }

  const sampleCount = Math.max(MIN_SAMPLES, Math.ceil(logLength * SAMPLES_PER_LOG_UNIT));
  const slowdowns = Array.from({ length: sampleCount }, (_, sampleIndex) => {
    const { position, maxSurfaceDistance } = evaluateCurve((logLength * (sampleIndex + 0.5)) / sampleCount);
    return Math.max(
      1,
      Math.min(MAX_SLOWDOWN, maxSurfaceDistance / Math.max(0, getSurfaceDistance(position) ?? maxSurfaceDistance)),
    );
  });
  const lengths = [0];
  for (const slowdown of smoothValues(slowdowns)) lengths.push(lengths.at(-1)! + (slowdown * logLength) / sampleCount);

  return {
    length: lengths[sampleCount]!,
    direction: [1], // The tangent is continuous, so the timing function must not stop at a keyframe.
    evaluate(t) {
      const length = t * lengths[sampleCount]!;
      const sampleIndex = Math.min(findIntervalIndex(lengths, length), sampleCount - 1);
      const fraction = (length - lengths[sampleIndex]!) / (lengths[sampleIndex + 1]! - lengths[sampleIndex]!);
      return evaluateCurve((logLength * (sampleIndex + fraction)) / sampleCount).position;
    },
  };
}

/**
 * The cubic's offset from its start. Every term has the factor `s`, so the relative precision holds as `s` approaches
 * 0.
 */
function evaluateHermite(chord: Vector, startTangent: Vector, endTangent: Vector, s: number): Vector {
  return chord.map(
    (chordComponent, axis) =>
      s * (s * (3 - 2 * s) * chordComponent + (1 - s) * lerp(startTangent[axis]!, -endTangent[axis]!, s)),
  );
}

const smoothValues = (values: number[]): number[] =>
  values.map((_, index) => mean(values.slice(Math.max(0, index - SMOOTHING_RADIUS), index + SMOOTHING_RADIUS + 1)));

/** Spherical linear interpolation along the shorter arc. */
export function interpolateQuaternion(
  from: Camera['quaternion'],
  to: Camera['quaternion'],
): Interpolator<Camera['quaternion']> {
  const [start, end] = [new Quaternion(...from).normalize(), new Quaternion(...to).normalize()];
  const { x, y, z, w } = end.clone().multiply(start.clone().invert());
  return {
    length: start.angleTo(end),
    direction: scaleVector([x, y, z], Math.sign(w)),
    evaluate: (t) => start.clone().slerp(end, t).toArray(),
  };
}
