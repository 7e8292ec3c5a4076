// Mandelbulb3D's colour index of a point, in any number system.
import {
  computeLoopConstants,
  getLoopStructure,
  type LoopConstants,
} from '../../formulas/3d/estimators/loop-config.ts';
import { iterateLoop } from '../../formulas/3d/estimators/iterate.ts';
import { computeColourIndex, MAX_COLOUR_INDEX } from '../../formulas/3d/estimators/smooth-iteration.ts';
import type { Estimate } from '../../formulas/3d/estimators/estimate.ts';
import type { MapSampler } from '../../formulas/3d/formula.ts';
import { hasDifsPart } from '../../formulas/3d/hybrid-rules.ts';
import type { Bool, BoundConstants, Operations, Real, Vector } from '../../formulas/3d/operations.ts';
import { getHybridParts, type Shape } from '../../formulas/3d/shape.ts';
import { complement, normalise, square, toReal } from '../../shading/arithmetic.ts';
import { INDEX_PER_TRAP, MAX_INDEX } from './shading-model.ts';
import type { CountedShape } from './shape.ts';

/** The values of `secondColourSource`. */
export const SECOND_SOURCES = { trap: 0, lengthIncrease: 1, angleXy: 2, angleXz: 3, angleYz: 4, direction: 5 };

/** The file's choice of colour index. */
export type ColourSource = {
  /** False selects the smooth iteration count. */
  usesSecondSource: boolean;
  secondColourSource: number;
  /** 0, or 1 more than the iteration count after which the second source is read. */
  colourIteration: number;
  /** Scales the length increase. */
  colourMultiplier: number;
};

export interface ColourPoint {
  /** In the file's unit. */
  position: Vector;
  epsilon: Real;
  isCutFace: Bool;
  isInside: Bool;
  /** The march ended at an estimate above `epsilon`, so at the iteration limit if at all. */
  exceedsEpsilon: Bool;
}

export type OrbitColourConstants = { source: ColourSource; loop: LoopConstants; colouringBailout2: number };

const INDEX_PER_RADIAN = { offset: 5200, direction: 5215 };
const INDEX_PER_LOG_LENGTH = 512;

/** Whether `shape` is one escape-time loop, for which every colour source is available. */
export const hasSingleOrbit = (shape: Shape): boolean => getHybridParts(shape).length === 1 && !hasDifsPart(shape);

const toIterationIndex = (colourIndex: Real): Real => complement(colourIndex.div(MAX_COLOUR_INDEX)).mul(MAX_INDEX);
const toTrapIndex = (trap2: Real): Real => trap2.min(8).mul(INDEX_PER_TRAP);

/** `maxLength` is the longest vector that the number system can square. */
export function computeOrbitColourConstants(
  shape: CountedShape,
  source: ColourSource,
  maxLength: number,
): OrbitColourConstants {
  const computeConstants = (bailout: number): LoopConstants =>
    computeLoopConstants({ ...shape, bailout }, getHybridParts(shape)[0]!, shape.iterations, maxLength);
  return {
    source,
    loop: computeConstants(shape.bailout),
    colouringBailout2: computeConstants(8 * shape.bailout ** 2).bailout2,
  };
}

/** The index from the orbit of `point`. `shape` must satisfy `hasSingleOrbit`. */
export function computeOrbitColourIndex(
  operations: Operations,
  shape: Shape,
  maps: MapSampler,
  { source, loop, colouringBailout2 }: BoundConstants<OrbitColourConstants>,
  { position, epsilon, isCutFace, isInside, exceedsEpsilon }: ColourPoint,
): Real {
  const { select, polarAngle } = operations;
  const { usesSecondSource, secondColourSource, colourIteration, colourMultiplier } = source;
  const isDirection = secondColourSource.equal(SECOND_SOURCES.direction);
  const readsFinalVector = select(isCutFace, isInside.not(), usesSecondSource).or(isDirection);
  const stopsEarly = readsFinalVector.and(colourIteration.greaterThan(1));
  const result = iterateLoop(
    {
      ...getLoopStructure(shape, getHybridParts(shape)[0]!),
      operations,
      maps,
      constants: loop,
      estimatesInterior: false,
    },
    position,
    select(stopsEarly, colourIteration.sub(1), loop.iterations),
    select(stopsEarly, colouringBailout2, loop.bailout2),
  );
  const { count, trap2, radius2, radius2Before } = result;
  const v = select(colourIteration.equal(1), position, result.orbit.v);
  const offset = v.sub(position);
  const toAngleIndex = (x: Real, y: Real): Real => polarAngle(x, y).add(Math.PI).mul(INDEX_PER_RADIAN.offset);
  const indicesBySource = [
    toTrapIndex(trap2.min(position.dot(position))),
    radius2.div(radius2Before.add(1)).max(1e-30).log().mul(colourMultiplier).mul(INDEX_PER_LOG_LENGTH),
    toAngleIndex(offset.x, offset.y),
    toAngleIndex(offset.x, offset.z),
    toAngleIndex(offset.y, offset.z),
    polarAngle(v.y, v.x).add(Math.PI).mul(INDEX_PER_RADIAN.direction),
  ];
  const secondIndex = indicesBySource.reduce((other, index, id) => select(secondColourSource.equal(id), index, other));

  const isInterior = count.lessThan(loop.iterations).not().and(exceedsEpsilon.or(isInside));
  const iterationIndex = toIterationIndex(
    computeColourIndex(operations, loop.colourIndex, result, epsilon, isInterior),
  );
  const cutFraction = select(isInside, count.div(loop.iterations.add(1)), radius2.div(loop.bailout2));
  const firstIndex = select(isCutFace, cutFraction.min(1).mul(MAX_INDEX).round(), iterationIndex);
  // The direction source also replaces the iteration count and the cut face's index, with its latitude.
  const { z } = normalise(v);
  const latitudeIndex = polarAngle(complement(square(z)).max(0).sqrt(), z)
    .mul(2)
    .add(Math.PI)
    .mul(INDEX_PER_RADIAN.direction);
  return select(
    usesSecondSource.and(isCutFace.not()),
    secondIndex,
    select(isDirection, latitudeIndex, firstIndex),
  ).clamp(0, MAX_INDEX);
}

/**
 * The index from a distance estimate, for a shape with no single orbit. The second source is always the orbit trap, and
 * a cut face has one index for the solid and one for escaping points.
 */
export function computeEstimateColourIndex(
  operations: Operations,
  settings: { usesSecondSource: Bool; trapIncludesStart: Bool; iterations: Real },
  { trap, colourIndex = trap, count, isSolid }: Estimate,
  { position, isCutFace, isInside }: ColourPoint,
): Real {
  const { select } = operations;
  const trap2 = select(settings.trapIncludesStart, square(trap).min(position.dot(position)), square(trap));
  const cutFraction = select(isInside, count.div(settings.iterations.add(1)), toReal(operations, isSolid.not()));
  const surfaceIndex = select(settings.usesSecondSource, toTrapIndex(trap2), toIterationIndex(colourIndex));
  return select(isCutFace, cutFraction.mul(MAX_INDEX), surfaceIndex).clamp(0, MAX_INDEX);
}
