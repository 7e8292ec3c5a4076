import type { Real, Bool, Variable, Vector } from '../operations.ts';
import type { Estimate, EstimateTolerances } from './estimate.ts';
import { iterateLoop, type Loop, type LoopResult } from './iterate.ts';
import { computeColourIndex, computeLogLog } from './smooth-iteration.ts';

type RawEstimate = Omit<LoopResult, 'orbit'> & { distance: Real };

/**
 * Mandelbulb3D squares the finite differences of ρ in f64. They are a few percent of ρ, so they overflow from about this
 * ln ρ. The estimate is then 0, which draws a solid, and presets are composed with those solids.
 */
const OVERFLOW_LOG_RADIUS2 = 358;

/** Mandelbulb3D's estimate for one loop. */
export function estimateLoop(loop: Loop, point: Vector, tolerances: EstimateTolerances): Estimate {
  const { iterations, factor, colourIndex } = loop.constants;
  const { epsilon } = tolerances;
  const raw = loop.isAnalytic ? estimateAnalytically(loop, point) : estimateNumerically(loop, point, tolerances);
  const distance = raw.distance.mul(factor).max(epsilon.mul(0.25));
  const count = loop.isAnalytic ? raw.count : extrapolateCount(loop, raw);
  const isSolid = count.lessThan(iterations).not();
  return {
    distance,
    count,
    isSolid,
    trap: raw.trap2.sqrt(),
    colourIndex: computeColourIndex(
      loop.operations,
      colourIndex,
      raw,
      epsilon,
      isSolid.and(distance.greaterThan(epsilon)),
    ),
  };
}

/**
 * The orbit of a power formula stops before it overflows, which can be below its bailout. At that radius each iteration
 * multiplies ln|v| by the degree, which gives the remaining count. The count determines `isSolid`.
 */
function extrapolateCount({ constants }: Loop, { count, radius2 }: RawEstimate): Real {
  const { iterations, iterationsPerLogLog, colourIndex } = constants;
  const overshoot = computeLogLog(radius2).sub(colourIndex.logLogBailout).mul(iterationsPerLogLog).floor().min(0);
  return count.sub(overshoot).min(iterations);
}

function estimateAnalytically(loop: Loop, point: Vector): RawEstimate {
  const { orbit, ...result } = iterateLoop(loop, point, loop.constants.iterations, loop.constants.bailout2);
  const derivative = loop.is4d ? orbit.derivative : orbit.w;
  return { ...result, distance: orbit.radius2.sqrt().div(derivative.abs().max(1e-20)) };
}

/**
 * ln ρ / |∇ ln ρ| for the final ρ = |v|², by finite differences of three offset orbits with the same count. Unlike ρ,
 * ln ρ stays linear over the large offsets that f32 requires.
 */
function estimateNumerically(loop: Loop, point: Vector, { offset, lengthScale }: EstimateTolerances): RawEstimate {
  const { real, bool, vector, select, variable, repeat } = loop.operations;
  const { iterations, bailout2 } = loop.constants;
  const count = variable(iterations);
  const createZeroVariable = (): Variable<Real> => variable(real(0));
  const [radius2, radius2Before, trap2, logRatioSum2] = [
    createZeroVariable(),
    createZeroVariable(),
    createZeroVariable(),
    createZeroVariable(),
  ];
  const logExcess = loop.tracksExcess ? createZeroVariable() : undefined;
  const isSkipped = (): Bool => (loop.estimatesInterior ? bool(false) : count.get().lessThan(iterations).not());
  const axis = variable(vector(0, 0, 0));
  // One loop runs all four orbits, so that the shader contains the formulas once.
  repeat(real(4), () => {
    const direction = axis.get();
    const isCentre = direction.dot(direction).equal(0);
    const result = iterateLoop(
      loop,
      direction.mul(offset).add(point),
      count.get(),
      select(isCentre, bailout2, bailout2.mul(4)),
    );
    const finalRadius2 = result.radius2.max(1e-20);
    count.set(select(isCentre, result.count, count.get()));
    trap2.set(select(isCentre, result.trap2, trap2.get()));
    radius2.set(select(isCentre, finalRadius2, radius2.get()));
    radius2Before.set(select(isCentre, result.radius2Before, radius2Before.get()));
    let logRatio = finalRadius2.div(radius2.get()).log();
    if (logExcess) {
      logExcess.set(select(isCentre, result.logExcess!, logExcess.get()));
      logRatio = logRatio.add(result.logExcess!.sub(logExcess.get()).mul(2));
    }
    logRatioSum2.set(logRatioSum2.get().add(logRatio.mul(logRatio)));
    axis.set(select(isCentre, vector(1, 0, 0), vector(0, direction.x, direction.y)));
    return isSkipped();
  });
  const gradientLength = logRatioSum2
    .get()
    .sqrt()
    .div(offset)
    .add(real(0.06).div(lengthScale.mul(radius2.get())));
  const logRadius2 = logExcess ? logExcess.get().mul(2).add(radius2.get().log()) : radius2.get().log();
  const isZero = logExcess ? isSkipped().or(logRadius2.greaterThan(OVERFLOW_LOG_RADIUS2)) : isSkipped();
  return {
    distance: select(isZero, real(0), logRadius2.div(gradientLength.max(1e-20))),
    count: count.get(),
    trap2: trap2.get(),
    radius2: radius2.get(),
    radius2Before: radius2Before.get(),
  };
}
