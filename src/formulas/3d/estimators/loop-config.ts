// Derives a loop's configuration from a hybrid part: a structure, which is compiled, and constants, which are uniforms.
import { pick } from 'es-toolkit';
import { MAX_EXACT_LENGTH, type Formula3D } from '../formula.ts';
import type { Constants, Vec3Tuple } from '../operations.ts';
import { getFormula } from '../registry.ts';
import { composeRotations, getWRotations, type Matrix4 } from '../rotation.ts';
import { getHybridMode, isMix, type HybridPart, type Shape, type FormulaSlot } from '../shape.ts';
import { getEstimatorTraits, mergeKinds, type EstimatorKind } from './kinds.ts';
import { computeColourIndexConstants, computeWeightedMean, type ColourIndexConstants } from './smooth-iteration.ts';

export interface LoopStructure {
  formulas: Formula3D[];
  interpolates: boolean;
  isAnalytic: boolean;
  is4d: boolean;
  /** Whether the loop keeps the `logExcess` of an orbit that leaves the range of the number system. */
  tracksExcess: boolean;
}

export type LoopConstants = {
  /** `repeats` is the slot's count in every cycle after the first. Beyond `maxInputLength`, its power would overflow. */
  slots: { count: number; repeats: number; degree: number; maxInputLength: number; constants: Constants }[];
  iterations: number;
  bailout2: number;
  /** |v|² and the running derivative saturate at these, instead of overflowing. */
  maxRadius2: number;
  maxDerivative: number;
  /** The iterations that multiply ln|v| by e, where `bailout2` is below the shape's bailout. Otherwise 0. */
  iterationsPerLogLog: number;
  factor: number;
  weight: number;
  varyingScale: number;
  isJulia: boolean;
  julia: Vec3Tuple;
  juliaW: number;
  rotation: Matrix4;
  colourIndex: ColourIndexConstants;
};

/** A vector this many times `maxLength` can still be squared. */
const LENGTH_HEADROOM = 1e4;
/** The derivative stays below this fraction of `maxLength`², so that a factor of 1 / `MIN_DIVISOR` cannot overflow it. */
const DERIVATIVE_HEADROOM = 1e-5;

const getDegree = (slot: FormulaSlot): number => Math.max(1, getFormula(slot).degree?.(slot) ?? 1);
export const countsAsIteration = (slot: FormulaSlot): boolean => !getEstimatorTraits(getFormula(slot)).isTransform;

/** The formulas of `slots`. If a part of a mix has only transforms, the first counts as an iteration of `kind`. */
export function getLoopFormulas(shape: Shape, slots: FormulaSlot[], kind: EstimatorKind): Formula3D[] {
  const formulas = slots.map(getFormula);
  return isMix(shape) && !slots.some(countsAsIteration) ? formulas.with(0, { ...formulas[0]!, kind }) : formulas;
}

export function getLoopStructure(shape: Shape, { slots }: HybridPart): LoopStructure {
  const formulas = getLoopFormulas(shape, slots, 'numeric');
  const [first = 'analytic', ...others] = formulas
    .filter((formula) => !getEstimatorTraits(formula).isTransform)
    .map(({ kind }) => kind);
  const { method, dimensions } = getEstimatorTraits({ kind: others.reduce(mergeKinds, first) });
  return {
    formulas,
    interpolates: getHybridMode(shape) === 'interpolate',
    isAnalytic: !shape.numericEstimate && method !== 'numeric',
    is4d: dimensions === 4,
    tracksExcess: formulas.some(({ hasUnboundedDegree }) => hasUnboundedDegree),
  };
}

export const computeBoxFactor = (scale: number): number => (scale <= 0 ? 0.65 : 1.2 + 1 / scale);

function getEstimateFactor(slot: FormulaSlot, isAnalytic: boolean): number {
  const { factors, scaleField = 'scale' } = getFormula(slot);
  if (!isAnalytic) return factors?.numeric ?? 1;
  return getEstimatorTraits(getFormula(slot)).method === 'box'
    ? computeBoxFactor(Number(slot[scaleField] ?? 2))
    : (factors?.analytic ?? 1);
}

function computeMeanFactor(shape: Shape, part: HybridPart): number {
  const { isAnalytic, interpolates } = getLoopStructure(shape, part);
  const { weight } = shape.hybrid;
  let [sum, totalWeight] = [0, 0];
  for (const [index, slot] of part.slots.entries()) {
    if (!countsAsIteration(slot)) continue;
    const slotWeight = interpolates ? [1 - weight, weight][index]! : slot.count;
    sum += slotWeight * getEstimateFactor(slot, isAnalytic);
    totalWeight += slotWeight;
  }
  return totalWeight > 0 ? sum / totalWeight : 1;
}

/**
 * The steps of slot `index` in the first cycle, and in each later one. A formula that repeats alone takes all the
 * iterations in one cycle, which saves the overhead of a cycle per step.
 */
export function computeSlotCounts(
  slots: FormulaSlot[],
  index: number,
  repeatFrom: number,
  iterations: number,
): { count: number; repeats: number } {
  const slot = slots[index]!;
  const repeatsAlone = index === repeatFrom && index === slots.length - 1 && countsAsIteration(slot);
  const count = repeatsAlone ? iterations : slot.count;
  return { count, repeats: index < repeatFrom ? 0 : count };
}

export function computeSlotConstants(slot: FormulaSlot): Constants {
  const { fields, constants } = getFormula(slot);
  const values = pick(slot, Object.keys(fields));
  return constants?.(values) ?? (values as Constants);
}

/**
 * Stopping an orbit before a power overflows leaves its estimate unchanged, unless a later step has an unbounded degree.
 * Such a loop keeps the shape's bailout.
 */
function getMaxBailout(shape: Shape, part: HybridPart, maxLength: number): number {
  const { tracksExcess, interpolates } = getLoopStructure(shape, part);
  const maxDegree = tracksExcess && !interpolates ? 1 : Math.max(...part.slots.map(getDegree));
  return Math.min(maxLength ** (1 / maxDegree), tracksExcess ? MAX_EXACT_LENGTH / 2 : Infinity);
}

/** `maxLength` is the longest vector that the number system can square. */
export function computeLoopConstants(
  shape: Shape,
  part: HybridPart,
  iterations: number,
  maxLength: number,
): LoopConstants {
  const { slots, repeatFrom } = part;
  const bailout = Math.min(shape.bailout, getMaxBailout(shape, part, maxLength));
  const logDegree = computeWeightedMean(slots.slice(repeatFrom).filter(countsAsIteration), (slot) =>
    Math.log(getDegree(slot)),
  );
  return {
    slots: slots.map((slot, index) => ({
      ...computeSlotCounts(slots, index, repeatFrom, iterations),
      degree: getDegree(slot),
      maxInputLength: (LENGTH_HEADROOM * maxLength) ** (1 / getDegree(slot)),
      constants: computeSlotConstants(slot),
    })),
    iterations,
    bailout2: bailout ** 2,
    maxRadius2: (LENGTH_HEADROOM * maxLength) ** 2,
    maxDerivative: maxLength ** 2 * DERIVATIVE_HEADROOM,
    iterationsPerLogLog: bailout < shape.bailout && logDegree ? 1 / logDegree : 0,
    factor: computeMeanFactor(shape, part),
    weight: shape.hybrid.weight,
    varyingScale: (slots.find((slot) => 'vary' in slot)?.scale as number | undefined) ?? 1,
    isJulia: shape.julia !== undefined,
    julia: shape.julia ?? [0, 0, 0],
    juliaW: shape.fourthDimension.juliaW,
    rotation: composeRotations(getWRotations(shape.fourthDimension.rotation)),
    colourIndex: computeColourIndexConstants(
      slots.filter(countsAsIteration),
      getLoopStructure(shape, part).isAnalytic,
      iterations,
      shape.bailout,
    ),
  };
}
