// The distance to a shape, in any number system.
import { sum } from 'es-toolkit';
import { combineEstimates, computeCombineConstants, type CombineConstants } from './estimators/combine.ts';
import {
  computeDifsConstants,
  getDifsFormulas,
  iterateDifs,
  toDifsEstimate,
  type DifsConstants,
  type DifsLoop,
} from './estimators/difs.ts';
import { estimateLoop } from './estimators/estimate-loop.ts';
import { invertEstimate, invertSignedEstimate, type Estimate, type EstimateTolerances } from './estimators/estimate.ts';
import type { Loop } from './estimators/iterate.ts';
import {
  estimateMandelbox,
  computeMandelboxConstants,
  type MandelboxConstants,
  type PartialOrbit,
} from './estimators/mandelbox.ts';
import {
  countsAsIteration,
  computeLoopConstants,
  getLoopStructure,
  type LoopConstants,
} from './estimators/loop-config.ts';
import { computeMixConstants, estimateMix, type MixConstants } from './estimators/mix.ts';
import { computeColourIndexConstants, type ColourIndexConstants } from './estimators/smooth-iteration.ts';
import type { StepResources } from './formula.ts';
import { hasDifsPart, isDifsPart } from './hybrid-rules.ts';
import type { BoundConstants, Operations, Real, Vector } from './operations.ts';
import { getFormula, getFormulaReference } from './registry.ts';
import { getSingleMandelbox, getHybridMode, getHybridParts, isMix, type HybridPart, type Shape } from './shape.ts';

type HybridConstants = { loops: (LoopConstants | DifsConstants)[]; combine: CombineConstants; mix: MixConstants };

/** Shapes with the same key share their code and differ only in constants. */
export function getShapeKey(shape: Shape): string {
  const parts = getHybridParts(shape).map(({ slots }) =>
    slots.map((slot) => [getFormulaReference(slot), getFormula(slot).variantKey]),
  );
  return JSON.stringify([getHybridMode(shape), isMix(shape), shape.numericEstimate, parts]);
}

/** Whether the part's estimate takes finite differences. A mix does not use its first part's estimate. */
const isNumericPart = (shape: Shape, part: HybridPart): boolean =>
  !isDifsPart(part) && !isMix(shape) && !getLoopStructure(shape, part).isAnalytic;

export const isNumeric = (shape: Shape): boolean => getHybridParts(shape).some((part) => isNumericPart(shape, part));

/** Converts `estimate`, which is that of `shape`, to that of the shape's complement. */
export const invertShapeEstimate = (
  operations: Operations,
  shape: Shape,
  estimate: Estimate,
  epsilon: Real,
): Estimate =>
  hasDifsPart(shape)
    ? invertSignedEstimate(estimate, epsilon)
    : invertEstimate(operations, estimate, epsilon, isNumeric(shape));

const getPartIterations = (shape: Shape, partIndex: number, iterations: number): number =>
  partIndex === 0 ? iterations : shape.hybrid.secondPart.iterations;

/** The maximum number of typical formula steps in one distance estimate. */
export function getMaxStepsPerEstimate(shape: Shape, iterations: number): number {
  const countSteps = (part: HybridPart, index: number): number => {
    const limit = getPartIterations(shape, index, iterations);
    const { interpolates } = getLoopStructure(shape, part);
    const transformCount = sum(part.slots.map((slot) => (countsAsIteration(slot) ? 0 : slot.count)));
    const cost = Math.max(...part.slots.map((slot) => getFormula(slot).cost ?? 1));
    return cost * limit * (interpolates ? 2 : 1 + transformCount) * (isNumericPart(shape, part) ? 4 : 1);
  };
  return sum(getHybridParts(shape).map(countSteps));
}

/** The parts of a shape with a dIFS part share one colour scale, which depends on epsilon only if one is escape-time. */
function computeSharedColourIndex(shape: Shape, iterations: number): ColourIndexConstants {
  const parts = getHybridParts(shape);
  const limits = parts.map((_, index) => getPartIterations(shape, index, iterations));
  const limit = isMix(shape) ? sum(limits) : Math.max(...limits);
  const escapeTimePart = parts.find((part) => !isDifsPart(part));
  if (!escapeTimePart) return { ...computeColourIndexConstants([], false, limit, shape.bailout), perLogEpsilon: 0 };
  const { isAnalytic } = getLoopStructure(shape, escapeTimePart);
  return computeColourIndexConstants(escapeTimePart.slots.filter(countsAsIteration), isAnalytic, limit, shape.bailout);
}

/** `maxLength` is the longest vector that the number system can square. */
export function computeShapeConstants(
  shape: Shape,
  iterations: number,
  maxLength: number,
): MandelboxConstants | HybridConstants {
  const box = getSingleMandelbox(shape);
  if (box) return computeMandelboxConstants(box, shape.julia, iterations);
  const colourIndex = hasDifsPart(shape) ? computeSharedColourIndex(shape, iterations) : undefined;
  return {
    loops: getHybridParts(shape).map((part, index) => {
      const limit = getPartIterations(shape, index, iterations);
      return isDifsPart(part)
        ? { ...computeDifsConstants(shape, part, limit, maxLength), colourIndex: colourIndex! }
        : { ...computeLoopConstants(shape, part, limit, maxLength), ...(colourIndex && { colourIndex }) };
    }),
    combine: computeCombineConstants(shape.hybrid),
    mix: computeMixConstants(shape.hybrid.mix),
  };
}

/** Only a single Mandelbox can continue from `partialOrbit`. */
export type Estimator = (point: Vector, tolerances: EstimateTolerances, partialOrbit?: PartialOrbit) => Estimate;

/** `constants` may be those of any shape with the same `getShapeKey`. */
export function createShapeEstimator(
  operations: Operations,
  shape: Shape,
  constants: BoundConstants<MandelboxConstants | HybridConstants>,
  resources: StepResources,
): Estimator {
  if ('sphereFold' in constants)
    return (point, _, partialOrbit) => estimateMandelbox(operations, constants, point, partialOrbit);
  const parts = getHybridParts(shape);
  const isDifs = parts.map(isDifsPart);
  const loops = parts.map((part, index) => {
    const structure = isDifs[index]
      ? { formulas: getDifsFormulas(shape, part) }
      : { ...getLoopStructure(shape, part), estimatesInterior: getHybridMode(shape) === 'combine' };
    return { ...structure, ...resources, operations, constants: constants.loops[index]! } as Loop | DifsLoop;
  });
  if (isMix(shape) && isDifs[1])
    return (point, { epsilon }) => estimateMix(constants.mix, loops[0]!, loops[1] as DifsLoop, point, epsilon);
  return (point, tolerances) => {
    const { epsilon } = tolerances;
    const estimates = loops.map((loop) =>
      'isAnalytic' in loop
        ? estimateLoop(loop, point, tolerances)
        : toDifsEstimate(loop, iterateDifs(loop, point, epsilon), epsilon),
    );
    return estimates.length === 1
      ? estimates[0]!
      : combineEstimates(operations, constants.combine, estimates, epsilon, isDifs);
  };
}
