// A Misiurewicz point's orbit lands on a repelling cycle: zₖ₊ₚ = zₖ. Around it the set is asymptotically self-similar,
// by the cycle's multiplier. The same holds for the preperiodic points of a Julia set.
import { range } from 'es-toolkit';
import { complexToFixed, computeLog2, decimalToFixed, fixedToDecimal } from '../../bignum/decimal.ts';
import {
  computeSkewCorrection,
  screenToComplex,
  type ComplexPoint,
  type SkewCorrection,
} from '../../camera/navigation.ts';
import { resolveIteration } from '../../formulas/2d/iteration-spec.ts';
import { computeDeterminant, createRotation, invertMatrix, transformVector } from '../../math/matrix2.ts';
import { toDegrees } from '../../math/scalars.ts';
import type { MandelbrotPreset } from '../../presets/preset.ts';
import {
  addScaled,
  generateTangentOrbit,
  IDENTITY,
  multiplyScaled,
  toScaledMatrix,
  type ScaledMatrix,
  type TangentPoint,
} from './tangent-orbit.ts';

export interface MisiurewiczPoint extends ComplexPoint {
  /** The iteration counts around the point grow by this with each repetition of the pattern. */
  period: number;
  /** log₂ of the zoom factor of one repetition. */
  log2Scale: number;
  /** The change of `view.rotation` over one repetition, in degrees. */
  rotation: number;
  /** The stretch under which the repetition is a rotation of the screen. */
  skewCorrection: SkewCorrection;
}

/** The equation z at `count` = z at `count − period`. */
interface Equation {
  count: number;
  period: number;
}

/** log₂ of the distances from a starting point that are searched in turn, in view radii. */
const LOG2_SEARCH_RADII = [-3, -1];

/** The centre, then a spiral of screen points around it, because the centre can be interior or lie beside a minibrot. */
const STARTING_POINTS = range(24).map((index) => transformVector(createRotation(137.5 * index), [index / 24, 0]));

/** An orbit whose log₂|dz/dz₁| is below this is interior. */
const LOG2_INTERIOR_DERIVATIVE = -40;

/** Candidates are sought while the view's image under the iteration is in this range of log₂ sizes. f64 resolves those. */
const [LOG2_MIN_IMAGE, LOG2_MAX_IMAGE] = [-16, 10];

const [MAX_COUNT, MAX_PERIOD, MAX_SEARCHED_COUNTS] = [2 ** 17, 2 ** 10, 2 ** 11];
const MAX_ATTEMPTS_PER_RADIUS = 3;
const GUARD_BITS = 96;

/** A multiplier closer to 1 repeats too slowly to render. */
const MIN_LOG2_SCALE = 0.01;

/** Newton's method has an f64 derivative, so a late step adds about this many bits. */
const BITS_PER_NEWTON_STEP = 24;
const INITIAL_NEWTON_STEPS = 16;

/** A step is conformal, so its scale is its norm over that of the identity. */
const LOG2_IDENTITY_NORM = 0.5;

function generateOrbit(preset: MandelbrotPreset, point: ComplexPoint, bits: number): Generator<TangentPoint> {
  const julia = preset.julia && complexToFixed(preset.julia, bits);
  return generateTangentOrbit(resolveIteration(preset), complexToFixed(point, bits), bits, julia);
}

/** Returns the equations whose Newton step from `start` is short, with its log₂ length in radii, earliest first. */
function listCandidates(
  preset: MandelbrotPreset,
  start: ComplexPoint,
  log2Radius: number,
): (Equation & { log2Distance: number })[] {
  const phaseCount = resolveIteration(preset).steps.length;
  const candidates = [];
  const recentPoints: TangentPoint[] = [];
  let [count, searchedCount, log2Derivative] = [0, 0, 0];
  for (const point of generateOrbit(preset, start, getBits(log2Radius)).take(MAX_COUNT)) {
    recentPoints[++count % (MAX_PERIOD + 1)] = point;
    if (count > 1) log2Derivative += point.stepJacobian.log2Scale - LOG2_IDENTITY_NORM;
    if (log2Derivative < LOG2_INTERIOR_DERIVATIVE) break;
    const log2Image = point.jacobian.log2Scale + log2Radius;
    if (log2Image < LOG2_MIN_IMAGE) continue;
    if (log2Image > LOG2_MAX_IMAGE || ++searchedCount > MAX_SEARCHED_COUNTS) break;
    let log2Nearest = LOG2_SEARCH_RADII.at(-1)!;
    for (let period = phaseCount; period < count && period <= MAX_PERIOD; period += phaseCount) {
      const { approximateZ, jacobian } = recentPoints[(count - period) % (MAX_PERIOD + 1)]!;
      const difference = [point.approximateZ[0] - approximateZ[0], point.approximateZ[1] - approximateZ[1]] as const;
      // This bound is cheap, and rejects nearly every period.
      const log2MaxDerivative = Math.max(point.jacobian.log2Scale, jacobian.log2Scale) + 1;
      if (Math.log2(Math.abs(difference[0])) > log2MaxDerivative + log2Radius + log2Nearest) continue;
      const { matrix, log2Scale } = addScaled(point.jacobian, jacobian, -1);
      const step = transformVector(invertMatrix(matrix), difference);
      const log2Distance = Math.log2(Math.hypot(...step)) - log2Scale - log2Radius;
      // A multiple of a period has about the same root, so a longer period must be clearly nearer.
      if (!(log2Distance < log2Nearest)) continue;
      candidates.push({ count, period, log2Distance });
      log2Nearest = log2Distance - 1;
    }
  }
  return candidates;
}

const getBits = (log2Radius: number): number => Math.ceil(Math.max(0, -log2Radius)) + GUARD_BITS;

/** Returns both sides' difference, its derivative, and the cycle's multiplier, or `undefined` if the orbit escapes. */
function evaluateEquation(
  preset: MandelbrotPreset,
  point: ComplexPoint,
  { count, period }: Equation,
  bits: number,
): { difference: ScaledMatrix; derivative: ScaledMatrix; multiplier: ScaledMatrix } | undefined {
  const [first, ...cycle] = generateOrbit(preset, point, bits)
    .drop(count - period - 1)
    .take(period + 1);
  const last = cycle[period - 1];
  if (!first || !last) return undefined;
  return {
    difference: toScaledMatrix([last.z[0] - first.z[0], last.z[1] - first.z[1]], bits),
    derivative: addScaled(last.jacobian, first.jacobian, -1),
    multiplier: cycle.reduce((product, { stepJacobian }) => multiplyScaled(stepJacobian, product), IDENTITY),
  };
}

/** Newton's method, to well within 2^log2Tolerance. Returns `undefined` unless it finds a repelling cycle in range. */
function solveEquation(
  preset: MandelbrotPreset,
  start: ComplexPoint,
  equation: Equation,
  log2Tolerance: number,
): MisiurewiczPoint | undefined {
  const log2Radius = computeLog2(preset.view.radius);
  const bits = getBits(log2Tolerance);
  let point = start;
  for (
    let iteration = 0;
    iteration < INITIAL_NEWTON_STEPS + (log2Radius - log2Tolerance) / BITS_PER_NEWTON_STEP;
    iteration++
  ) {
    const values = evaluateEquation(preset, point, equation, bits);
    if (!values) return undefined;
    const { difference, derivative, multiplier } = values;
    const inverse = invertMatrix(derivative.matrix);
    const step = transformVector(inverse, [difference.matrix[0], difference.matrix[2]]);
    const log2Unit = difference.log2Scale - derivative.log2Scale;
    const log2Length = Math.log2(Math.hypot(...step)) + log2Unit;
    if (!(log2Length < log2Radius + LOG2_SEARCH_RADII.at(-1)!)) return undefined;
    if (log2Length < log2Tolerance - GUARD_BITS / 4) {
      // A reflection is no movement of the view, so its square is used.
      if (computeDeterminant(multiplier.matrix) < 0)
        return solveEquation(
          preset,
          point,
          { count: equation.count + equation.period, period: 2 * equation.period },
          log2Tolerance,
        );
      const [re, , im] = multiplier.matrix;
      const log2Scale = multiplier.log2Scale + Math.log2(Math.hypot(re, im));
      const rotation = -toDegrees(Math.atan2(im, re)) * Math.sign(computeDeterminant(inverse));
      return log2Scale > MIN_LOG2_SCALE
        ? { ...point, period: equation.period, log2Scale, rotation, skewCorrection: computeSkewCorrection(inverse) }
        : undefined;
    }
    const shift = Math.floor(log2Unit) - 60;
    const subtract = (coordinate: string, part: number): string =>
      fixedToDecimal(
        decimalToFixed(coordinate, bits) - (BigInt(Math.round(part * 2 ** (log2Unit - shift))) << BigInt(bits + shift)),
        bits,
      );
    point = { re: subtract(point.re, step[0]), im: subtract(point.im, step[1]) };
  }
  return undefined;
}

/**
 * Returns the simplest Misiurewicz point near the view's centre. `getLog2Depth` returns log₂ of the smallest radius that
 * will be shown around a given point, which sets the precision of the result.
 */
export function findMisiurewiczPoint(
  preset: MandelbrotPreset,
  getLog2Depth: (point: MisiurewiczPoint) => number,
): MisiurewiczPoint | undefined {
  const log2Radius = computeLog2(preset.view.radius);
  for (const screenPoint of STARTING_POINTS) {
    const start = screenToComplex(preset.view, screenPoint);
    const candidates = new Set(listCandidates(preset, start, log2Radius));
    for (const log2SearchRadius of LOG2_SEARCH_RADII) {
      const nearby = candidates.values().filter(({ log2Distance }) => log2Distance < log2SearchRadius);
      for (const candidate of nearby.take(MAX_ATTEMPTS_PER_RADIUS)) {
        candidates.delete(candidate);
        const point = solveEquation(preset, start, candidate, log2Radius);
        const refined = point && solveEquation(preset, point, candidate, getLog2Depth(point));
        if (refined) return refined;
      }
    }
  }
  return undefined;
}
