import { complexToFixed, computeLog2, fixedToDecimal, log2ToDecimal, offsetCoordinate } from '../../bignum/decimal.ts';
import { resolveIteration, type FormulaSelection } from '../../formulas/2d/iteration-spec.ts';
import { computeSkewCorrection, type ComplexPoint, type SkewCorrection } from '../../camera/navigation.ts';
import { findAttractingPeriod } from './attracting-period.ts';
import { CriticalOrbit, type FormulaContext, type FixedPointC } from './critical-orbit.ts';
import { findNucleus, GUARD_BITS, type Nucleus } from './newton.ts';

export interface MinibrotRequest extends FormulaSelection {
  near: ComplexPoint;
  /** The view's radius, which scales the search radius around `near`. */
  radius: string;
}

export interface Minibrot {
  nucleus: ComplexPoint;
  period: number;
  /** The scale relative to the whole set. */
  size: string;
  /** The view stretch that cancels the minibrot's skew. Only non-holomorphic formulas have one. */
  skewCorrection?: SkewCorrection;
}

export interface FinderProgress {
  /** The candidate period or, until there is one, the number of iterations searched. */
  period: number;
  /** With a candidate period: the fraction of the nucleus's digits that have converged. */
  progress?: number;
}

/**
 * log₂ of distances from `near`, in view radii. A nucleus within the first is preferred; beyond the second, ignored.
 */
const [LOG2_PICK_RADIUS, LOG2_SEARCH_RADIUS] = [-3, 2];

/** log₂ of a distance from the nucleus, in minibrot sizes, within which a point is on the cardioid or on a bulb. */
const LOG2_BODY_RADIUS = -0.3;

/** An orbit whose log₂|dz/dz₁| is below this is interior, and yields no further candidate periods. */
const LOG2_INTERIOR_DERIVATIVE = -60;

const MAX_PERIOD = 2 ** 27;
const MAX_ATTEMPTS = 12;
const PROGRESS_INTERVAL_MILLISECONDS = 100;

/**
 * Returns the lowest-period minibrot within the pick radius of `near`, or else the nearest within the search radius.
 */
export function findMinibrot(
  { near, radius, ...selection }: MinibrotRequest,
  onProgress: (progress: FinderProgress) => void,
): Minibrot | undefined {
  let newtonProgress: FinderProgress | undefined;
  let lastReportTime = performance.now();
  const formulaContext: FormulaContext = {
    ...resolveIteration(selection),
    onAdvance({ steps }) {
      if (performance.now() - lastReportTime < PROGRESS_INTERVAL_MILLISECONDS) return;
      lastReportTime = performance.now();
      onProgress(newtonProgress ?? { period: steps });
    },
  };
  const log2Radius = computeLog2(radius);
  const bits = Math.ceil(Math.max(0, -log2Radius)) + GUARD_BITS;
  const start: FixedPointC = { c: complexToFixed(near, bits), bits };

  function solveForPeriod(period: number, initialGuess: FixedPointC): Nucleus | undefined {
    const setProgress = (progress: number): void => void (newtonProgress = { period, progress });
    setProgress(0);
    const scales = { log2Scale: Math.min(0, log2Radius), log2MaxStep: log2Radius + LOG2_SEARCH_RADIUS };
    const nucleus = findNucleus({ formulaContext, start: initialGuess, period, ...scales, onProgress: setProgress });
    newtonProgress = undefined;
    if (!nucleus) return undefined;
    const minimalPeriod = findMinimalPeriod(formulaContext, nucleus, log2Radius);
    return minimalPeriod < period ? solveForPeriod(minimalPeriod, nucleus) : nucleus;
  }

  let attemptCount = 0;
  for (const period of generateCandidatePeriods(formulaContext, start, log2Radius)) {
    const nucleus = solveForPeriod(period, start);
    if (nucleus) return describeMinibrot(nucleus, formulaContext);
    if (++attemptCount === MAX_ATTEMPTS) break;
  }
  return undefined;
}

function* generateCandidatePeriods(
  formulaContext: FormulaContext,
  start: FixedPointC,
  log2Radius: number,
): Generator<number> {
  const orbit = new CriticalOrbit(formulaContext, start);
  const fallbackPeriods: number[] = [];
  let log2Nearest = log2Radius + LOG2_SEARCH_RADIUS;
  for (;;) {
    orbit.advanceTowards(log2Radius + LOG2_SEARCH_RADIUS, LOG2_INTERIOR_DERIVATIVE);
    if (orbit.hasEscaped || orbit.log2Derivative <= LOG2_INTERIOR_DERIVATIVE || orbit.steps >= MAX_PERIOD) break;
    // An orbit is periodic only if it returns to 0 at phase 0.
    if (orbit.steps % formulaContext.steps.length !== 0) continue;
    const { log2NewtonStep, steps } = orbit;
    if (!(log2NewtonStep < log2Radius + LOG2_SEARCH_RADIUS)) continue;
    if (log2NewtonStep < log2Radius + LOG2_PICK_RADIUS) yield steps;
    else if (log2NewtonStep < orbit.log2Size + LOG2_BODY_RADIUS)
      yield* new Set([findAttractingPeriod(formulaContext, start, steps) ?? steps, steps]);
    else if (log2NewtonStep < log2Nearest) fallbackPeriods.push(steps);
    log2Nearest = Math.min(log2Nearest, log2NewtonStep);
  }
  yield* fallbackPeriods.toReversed();
}

/** A nucleus also solves the equation of every multiple of its period. */
function findMinimalPeriod(formulaContext: FormulaContext, nucleus: Nucleus, log2Radius: number): number {
  const { steps: period, log2Size } = nucleus.orbit;
  const log2Tolerance = Math.min(log2Size, log2Radius, 0) - 20;
  const orbit = new CriticalOrbit(formulaContext, nucleus);
  const phaseCount = formulaContext.steps.length;
  for (let divisor = phaseCount; divisor <= period / 2; divisor += phaseCount) {
    if (period % divisor === 0 && orbit.stepTo(divisor) && orbit.log2NewtonStep < log2Tolerance) return divisor;
  }
  return period;
}

function describeMinibrot({ c, bits, orbit }: Nucleus, { isHolomorphic }: FormulaContext): Minibrot {
  const size = log2ToDecimal(orbit.log2Size).toSignificantDigits(4);
  const [re, im] = c.map((part) => offsetCoordinate(fixedToDecimal(part, bits), 0, size, 16)) as [string, string];
  const skewCorrection = isHolomorphic ? undefined : computeSkewCorrection(orbit.planeFromMinibrot);
  return { nucleus: { re, im }, period: orbit.steps, size: size.toString(), skewCorrection };
}
