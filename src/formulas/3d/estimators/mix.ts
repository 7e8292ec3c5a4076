// The Mix operator: a dIFS shape is evaluated at the first part's final v, and divided by that part's expansion.
import type { BoundConstants, Real, Vector } from '../operations.ts';
import type { Shape } from '../shape.ts';
import { iterateDifs, type DifsLoop } from './difs.ts';
import type { Estimate } from './estimate.ts';
import { iterateLoop, type Loop } from './iterate.ts';
import { computeSmoothCount, countToColourIndex } from './smooth-iteration.ts';

/** The two parts' weights in the colour. Counts are summed, and traps are averaged. */
export type MixConstants = { power: number; firstWeight: number; secondWeight: number };

interface FirstPartResult {
  v: Vector;
  count: Real;
  smoothCount: Real;
  trap2: Real;
  /** Absent if the loop has no running derivative. */
  derivative?: Real;
}

/** Keeps the distance finite for a `power` below 1. */
const MAX_INVERSE_EXPANSION = 1e12;

export const computeMixConstants = ({ power, colourSource }: Shape['hybrid']['mix']): MixConstants => ({
  power: Math.abs(power),
  firstWeight: Number(colourSource !== 'second'),
  secondWeight: Number(colourSource !== 'first'),
});

function runFirstPart(loop: Loop | DifsLoop, point: Vector, epsilon: Real): FirstPartResult {
  if (!('isAnalytic' in loop)) {
    const { v, count, nearest } = iterateDifs(loop, point, epsilon);
    // `nearest.count` is 0 if the part has only transforms.
    const nearestCount = loop.operations.select(nearest.count.equal(0), count, nearest.count);
    return { v, count: nearestCount, smoothCount: nearestCount, trap2: nearest.trap };
  }
  const { iterations, bailout2, colourIndex } = loop.constants;
  const result = iterateLoop(loop, point, iterations, bailout2);
  const { orbit, count, trap2 } = result;
  const derivative = loop.isAnalytic ? orbit[loop.is4d ? 'derivative' : 'w'] : undefined;
  return { v: orbit.v, count, smoothCount: computeSmoothCount(colourIndex, result), trap2, derivative };
}

export function estimateMix(
  { power, firstWeight, secondWeight }: BoundConstants<MixConstants>,
  firstLoop: Loop | DifsLoop,
  secondLoop: DifsLoop,
  point: Vector,
  epsilon: Real,
): Estimate {
  const { real, bool, pow } = secondLoop.operations;
  const first = runFirstPart(firstLoop, point, epsilon);
  const { count, nearest } = iterateDifs(secondLoop, first.v, epsilon);
  const inverseExpansion = first.derivative
    ? real(1).div(first.derivative.abs().max(1 / MAX_INVERSE_EXPANSION))
    : pow(power, first.count.add(1).negate()).min(MAX_INVERSE_EXPANSION);
  const computeSum = (a: Real, b: Real): Real => a.mul(firstWeight).add(b.mul(secondWeight));
  return {
    distance: nearest.distance.mul(inverseExpansion),
    count: first.count.add(count),
    isSolid: bool(false),
    trap: computeSum(first.trap2, nearest.trap).div(firstWeight.add(secondWeight)).max(0).sqrt(),
    colourIndex: countToColourIndex(
      secondLoop.constants.colourIndex,
      computeSum(first.smoothCount, nearest.count),
      epsilon,
    ),
  };
}
