import { Break, If, int, uint, vec2 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { ZERO_EXPONENT } from '../../../bignum/floatexp.ts';
import { maxInt } from '../../tsl/integer-math.ts';
import { repeatNamed } from '../../tsl/loops.ts';
import { assignFloatExp, rescaleToExponent, normaliseFloatExp, declareFloatExp } from '../floatexp.ts';
import { getPhase } from '../phases.ts';
import { loadAndRebase, stepAndApplyBla } from './floatexp-step.ts';
import type { IterationContext } from './context.ts';

const MAX_STEPS = 1024;

/** The maximum distance of a return from the nearest approach, as a fraction of that point's magnitude. */
const RETURN_TOLERANCE = 1 / 64;

/**
 * A hybrid's reference orbit of a later phase can follow the pixel's cycle. A BLA step that contracts more than this
 * spans whole cycles, and would skip every return.
 */
const LOG2_MIN_BLA_FACTOR = -4;

export interface Period {
  /** 0 if the cycle is not closed within `MAX_STEPS`. */
  length: Node<'uint'>;
  /** The reference orbit ended before the cycle closed, so the pixel must be resumed when it is longer. */
  mustWait: Node<'bool'>;
}

/**
 * Iterates a copy of an interior pixel until it returns to its nearest approach to 0 with a derivative below 1. Only at
 * that point can the cycle of a deep minibrot be distinguished from another.
 */
export function measurePeriod(context: IterationContext): Period {
  const { pixel: original, reference, variant } = context;
  const pixel = {
    ...original,
    referenceIndex: uint(original.referenceIndex).toVar(),
    count: uint(original.count).toVar(),
    log2Derivative: original.log2Derivative.toVar(),
    z: declareFloatExp(original.z),
    derivatives: declareFloatExp(original.derivatives),
  };
  const periodContext: IterationContext = { ...context, pixel };
  if (variant.phaseCount > 1)
    periodContext.acceptsBlaStep = ({ log2Factor }) => log2Factor.greaterThan(LOG2_MIN_BLA_FACTOR);
  const nearest = declareFloatExp({ parts: [vec2(1, 0)], exponent: int(64) });
  const nearestCount = uint(0).toVar();
  const length = uint(0).toVar();

  repeatNamed('stepIndex', MAX_STEPS, () => {
    If(reference.isWaiting(pixel.referenceIndex), () => void Break());
    const rebased = loadAndRebase(periodContext);
    const current = rescaleToExponent(rebased.full, nearest.exponent)[0]!.clamp(-8, 8).toVar();
    const nearestValue = nearest.parts[0]!;
    const difference = current.sub(nearestValue).toVar();
    const isNear = difference.dot(difference).lessThanEqual(nearestValue.dot(nearestValue).mul(RETURN_TOLERANCE ** 2));
    // On a superattracting cycle each approach is closer than the last, until the exponent underflows and the mantissa
    // is noise.
    const isAtZeroAgain = maxInt(rebased.full.exponent, nearest.exponent).equal(ZERO_EXPONENT);
    const isSamePhase = getPhase(variant.groups, pixel.count.sub(nearestCount)).equal(0);
    If(isNear.or(isAtZeroAgain).and(isSamePhase).and(pixel.log2Derivative.lessThan(0)), () => {
      length.assign(pixel.count.sub(nearestCount));
      Break();
    });
    If(current.dot(current).lessThan(nearestValue.dot(nearestValue)), () => {
      assignFloatExp(nearest, normaliseFloatExp(rebased.full));
      nearestCount.assign(pixel.count);
      pixel.log2Derivative.assign(0);
    });
    stepAndApplyBla(
      periodContext,
      rebased,
      (log2StepDerivative) => void pixel.log2Derivative.addAssign(log2StepDerivative),
    );
  });
  const isOrbitExhausted = length.equal(0).and(reference.isWaiting(pixel.referenceIndex));
  return { length, mustWait: isOrbitExhausted.and(reference.canGrow.equal(1)) };
}
