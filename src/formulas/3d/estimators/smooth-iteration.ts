// Mandelbulb3D's colouring by iteration count. Imported palettes depend on these exact constants.
import { sumBy } from 'es-toolkit';
import { getFormula } from '../registry.ts';
import type { BoundConstants, Operations, Real, Bool } from '../operations.ts';
import type { FormulaSlot } from '../shape.ts';
import { getEstimatorTraits } from './kinds.ts';

/** The colour index of a point that reaches the iteration limit. */
export const MAX_COLOUR_INDEX = 10;

export type ColourIndexConstants = { perIteration: number; base: number; perLogEpsilon: number; logLogBailout: number };

const POWER_EPSILON_WEIGHT = 0.6;

export function computeWeightedMean(slots: FormulaSlot[], getValue: (slot: FormulaSlot) => number): number | undefined {
  const count = sumBy(slots, (slot) => slot.count);
  return count > 0 ? sumBy(slots, (slot) => slot.count * getValue(slot)) / count : undefined;
}

const hasDerivative = (slot: FormulaSlot): boolean => getEstimatorTraits(getFormula(slot)).method !== 'numeric';

/** A formula without a scale parameter counts as magnifying by 2. */
const getScale = (slot: FormulaSlot): number => Math.abs(Number(slot[getFormula(slot).scaleField ?? 'scale'] ?? 2));

/** About half the iterations that it takes to magnify by e. */
function computeEpsilonWeight(slot: FormulaSlot): number {
  if (!hasDerivative(slot)) return POWER_EPSILON_WEIGHT;
  const scale = getScale(slot);
  return 0.5 / (Math.log(scale < 1.2 ? 1.1 + 2.5 * (scale - 1) ** 2 : scale) + 0.03);
}

/** `slots` are those that count as iterations. */
export function computeColourIndexConstants(
  slots: FormulaSlot[],
  isAnalytic: boolean,
  iterations: number,
  bailout: number,
): ColourIndexConstants {
  const boxes = slots.filter((slot) => isAnalytic && getEstimatorTraits(getFormula(slot)).method === 'box');
  const boxScale = computeWeightedMean(boxes, getScale);
  const magnifying = slots.filter((slot) => !hasDerivative(slot) || getScale(slot) > 1);
  return {
    perIteration: MAX_COLOUR_INDEX / (iterations + 1),
    base: 0.1 * iterations + (boxScale === undefined ? 0 : 40 * boxScale ** 0.25 - 49),
    perLogEpsilon: computeWeightedMean(magnifying, computeEpsilonWeight) ?? POWER_EPSILON_WEIGHT,
    logLogBailout: Math.log(Math.log(Math.max(bailout, 1.01))),
  };
}

/** ln ln|v|, from |v|². */
export const computeLogLog = (radius2: Real): Real => radius2.max(1.01).log().mul(0.5).log();

type FinalOrbit = Record<'count' | 'radius2' | 'radius2Before', Real>;

export function computeSmoothCount(
  { logLogBailout }: BoundConstants<ColourIndexConstants>,
  { count, radius2, radius2Before }: FinalOrbit,
): Real {
  const overshoot = computeLogLog(radius2)
    .sub(logLogBailout)
    .div(computeLogLog(radius2).sub(computeLogLog(radius2Before)).max(1e-6));
  return count.sub(overshoot.clamp(-1, 1));
}

/** Cancels the iterations that a smaller `epsilon` adds, so that colours are stable as the camera approaches. */
const computeCorrection = ({ base, perLogEpsilon }: BoundConstants<ColourIndexConstants>, epsilon: Real): Real =>
  epsilon.max(1e-30).log().mul(perLogEpsilon).add(base);

const scaleCount = ({ perIteration }: BoundConstants<ColourIndexConstants>, count: Real): Real =>
  count.mul(perIteration).clamp(0, MAX_COLOUR_INDEX);

export const countToColourIndex = (constants: BoundConstants<ColourIndexConstants>, count: Real, epsilon: Real): Real =>
  scaleCount(constants, count.add(computeCorrection(constants, epsilon)));

/** The colour index of an escape-time orbit. */
export function computeColourIndex(
  { real, select }: Operations,
  constants: BoundConstants<ColourIndexConstants>,
  orbit: FinalOrbit,
  epsilon: Real,
  isInterior: Bool,
): Real {
  const correction = select(isInterior, real(0), computeCorrection(constants, epsilon));
  return scaleCount(constants, computeSmoothCount(constants, orbit).add(correction));
}
