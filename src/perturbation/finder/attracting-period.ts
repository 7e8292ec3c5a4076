import { clamp } from 'es-toolkit';
import { ZERO_EXPONENT } from '../../bignum/floatexp.ts';
import { CriticalOrbit, type FormulaContext, type FixedPointC } from './critical-orbit.ts';

/** Once the derivative has shrunk by this factor, the orbit is on its attracting cycle. */
const LOG2_CONVERGED_DERIVATIVE = -24;

/** The orbit has returned when it is within this fraction of the largest |z| at the multiples of the period. */
const RETURN_TOLERANCE = 2 ** -12;

/** The search follows the orbit for `MAX_STEP_COUNT` steps, clamped to this range of multiples of the period. */
const [MIN_MULTIPLE_COUNT, MAX_MULTIPLE_COUNT] = [2 ** 6, 2 ** 14];
const MAX_STEP_COUNT = 2 ** 22;

/**
 * The period of the attracting cycle at `point`, a multiple of `basePeriod`: a bulb's period is a multiple of its
 * parent's. Returns `undefined` if the orbit escapes, or does not converge within the step budget.
 */
export function findAttractingPeriod(
  formulaContext: FormulaContext,
  point: FixedPointC,
  basePeriod: number,
): number | undefined {
  const orbit = new CriticalOrbit(formulaContext, point);
  const maxSteps = basePeriod * clamp(MAX_STEP_COUNT / basePeriod, MIN_MULTIPLE_COUNT, MAX_MULTIPLE_COUNT);
  const advancePeriod = (): boolean => orbit.steps < maxSteps && orbit.stepTo(orbit.steps + basePeriod) !== undefined;
  let log2Scale = -Infinity;
  while (orbit.log2Derivative > LOG2_CONVERGED_DERIVATIVE) {
    if (!advancePeriod()) return undefined;
    log2Scale = Math.max(log2Scale, orbit.log2Z);
  }
  const unitExponent = Math.floor(Math.max(log2Scale, ZERO_EXPONENT));
  const { steps } = orbit;
  const [startRe, startIm] = orbit.getScaledZ(unitExponent);
  while (advancePeriod()) {
    const [re, im] = orbit.getScaledZ(unitExponent);
    if (Math.hypot(re - startRe, im - startIm) <= RETURN_TOLERANCE) return orbit.steps - steps;
  }
  return undefined;
}
