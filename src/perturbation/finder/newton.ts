import { CriticalOrbit, type FormulaContext, type FixedPointC } from './critical-orbit.ts';
import type { FixedComplex } from '../../bignum/wasm/limb-format.ts';

export interface Nucleus extends FixedPointC {
  /** One period of the orbit of the last Newton iterate. */
  orbit: CriticalOrbit;
}

export interface NewtonSearch {
  formulaContext: FormulaContext;
  start: FixedPointC;
  period: number;
  /** log₂ of the estimated distance from `start` to the nucleus. */
  log2Scale: number;
  /** log₂ of the maximum Newton step. A longer one fails the search. */
  log2MaxStep: number;
  /** Receives the fraction of the required bits that have converged. */
  onProgress(progress: number): void;
}

export const GUARD_BITS = 128;

/** The last Newton step is this many bits below the minibrot's size, and the remaining error twice as many. */
const CONVERGENCE_BITS = 30;
const MAX_NEWTON_ITERATIONS = 48;

/** Newton's method on z(c) = 0 after `period` steps. The working precision follows the correct bits as they double. */
export function findNucleus({
  formulaContext,
  start,
  period,
  log2Scale,
  log2MaxStep,
  onProgress,
}: NewtonSearch): Nucleus | undefined {
  let point = start;
  let lastStep: FixedComplex | undefined;
  for (let iteration = 0; iteration < MAX_NEWTON_ITERATIONS; iteration++) {
    const orbit = new CriticalOrbit(formulaContext, point).stepTo(period);
    const step = orbit && computeNewtonStep(formulaContext, point, orbit, Math.ceil((point.bits - log2Scale) / 2));
    if (!orbit || !step) {
      // The last step reached a point that escapes, so backtrack by half of it.
      if (!lastStep) return undefined;
      lastStep = [lastStep[0] / 2n, lastStep[1] / 2n];
      point = { ...point, c: [point.c[0] - lastStep[0], point.c[1] - lastStep[1]] };
      continue;
    }
    const log2StepLength = Math.max(orbit.log2NewtonStep, GUARD_BITS / 2 - point.bits);
    if (!(log2StepLength < log2MaxStep)) return undefined;
    const c: FixedComplex = [point.c[0] + step[0], point.c[1] + step[1]];
    const requiredBits = log2Scale - Math.min(orbit.log2Size, log2Scale) + CONVERGENCE_BITS;
    const convergedBits = Math.max(0, log2Scale - log2StepLength);
    if (convergedBits >= requiredBits) return { c, bits: point.bits, orbit };
    onProgress(convergedBits / requiredBits);

    const bits = Math.max(point.bits, Math.ceil(Math.min(4 * convergedBits, requiredBits) - log2Scale) + GUARD_BITS);
    const extendPrecision = ([re, im]: FixedComplex): FixedComplex => [
      re << BigInt(bits - point.bits),
      im << BigInt(bits - point.bits),
    ];
    [point, lastStep] = [{ c: extendPrecision(c), bits }, extendPrecision(step)];
  }
  return undefined;
}

/**
 * Returns −J⁻¹z. J is a finite difference over 2^−stepBits, because an f64 derivative adds only 50 bits per iteration.
 */
function computeNewtonStep(
  formulaContext: FormulaContext,
  { c, bits }: FixedPointC,
  orbit: CriticalOrbit,
  stepBits: number,
): FixedComplex | undefined {
  const h = 1n << BigInt(bits - stepBits);
  const [re, im] = orbit.getExactZ();
  const computeDifference = (shiftedC: FixedComplex): FixedComplex | undefined => {
    const z = new CriticalOrbit(formulaContext, { c: shiftedC, bits }).stepTo(orbit.steps)?.getExactZ();
    return z && [z[0] - re, z[1] - im];
  };
  const differenceRe = computeDifference([c[0] + h, c[1]]);
  const differenceIm =
    differenceRe && formulaContext.isHolomorphic
      ? ([-differenceRe[1], differenceRe[0]] as const)
      : computeDifference([c[0], c[1] + h]);
  if (!differenceRe || !differenceIm) return undefined;
  const determinant = differenceRe[0] * differenceIm[1] - differenceIm[0] * differenceRe[1];
  if (determinant === 0n) return undefined;
  return [
    ((differenceIm[0] * im - differenceIm[1] * re) * h) / determinant,
    ((differenceRe[1] * re - differenceRe[0] * im) * h) / determinant,
  ];
}
