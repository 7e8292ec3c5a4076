// Mandelbulb3D's colour indices at the probed hits, for each colour source that an export can select.
import { memoize, range } from 'es-toolkit';
import { computeCameraDistance } from '../../../camera/camera-distance.ts';
import { getRayPoint, isCutFace } from '../../../camera/cpu-ray.ts';
import { estimatePoint, MAX_CPU_LENGTH } from '../../../formulas/3d/cpu-estimator.ts';
import { hasDifsPart } from '../../../formulas/3d/hybrid-rules.ts';
import { compileFunction, packConstants, type Plain } from '../../../formulas/3d/js/compile.ts';
import { bindEstimator } from '../../../formulas/3d/js/estimator.ts';
import { getMapAtlas } from '../../../formulas/3d/maps/map-images.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import type { PathSegment } from '../../../shading/cpu-shading.ts';
import {
  computeEstimateColourIndex,
  computeOrbitColourConstants,
  computeOrbitColourIndex,
  hasSingleOrbit,
  SECOND_SOURCES,
  type ColourPoint,
  type ColourSource,
} from '../colour-index.ts';
import { toMandelbulb3dShape, type CountedShape } from '../shape.ts';
import { getUnitLength } from '../unit-length.ts';

export interface IndexSampler {
  source: ColourSource;
  computeIndex(sample: PathSegment): number;
}

/** The length increase is tried at this many of the last iterations, which make the details that the view resolves. */
const ITERATION_CANDIDATE_COUNT = 18;
const ANGLE_ITERATIONS = [2, 3, 4];
const MAX_COLOUR_ITERATION = 255;
/** Spreads length increases up to e⁴ over the range of indices. */
const LENGTH_INCREASE_MULTIPLIER = 16;

const TRAP_SOURCE: ColourSource = {
  usesSecondSource: true,
  secondColourSource: SECOND_SOURCES.trap,
  colourIteration: 0,
  colourMultiplier: 1,
};

/**
 * The orbit trap of a single Mandelbox is of the folded vector, which Mandelbulb3D never measures. The sphere fold makes
 * the length increase of one iteration a function of that vector, so it is a better predictor than Mandelbulb3D's trap.
 */
function listLengthIncreaseSources(iterations: number): ColourSource[] {
  const last = Math.min(iterations + 1, MAX_COLOUR_ITERATION);
  return range(Math.max(2, last - ITERATION_CANDIDATE_COUNT + 1), last + 1).map((colourIteration) => ({
    usesSecondSource: true,
    secondColourSource: SECOND_SOURCES.lengthIncrease,
    colourIteration,
    colourMultiplier: LENGTH_INCREASE_MULTIPLIER,
  }));
}

/** The angles of the first iterations follow the largest structures, which in a close view set the colour of a region. */
function listAngleSources(): ColourSource[] {
  const { angleXy, angleXz, angleYz, direction } = SECOND_SOURCES;
  return ANGLE_ITERATIONS.flatMap((colourIteration) => [
    ...[angleXy, angleXz, angleYz, direction].map((secondColourSource) => ({
      ...TRAP_SOURCE,
      secondColourSource,
      colourIteration,
    })),
    { ...TRAP_SOURCE, usesSecondSource: false, secondColourSource: direction, colourIteration },
  ]);
}

const POINT_TEMPLATE: Plain<ColourPoint> = {
  position: [0, 0, 0],
  epsilon: 0,
  exceedsEpsilon: false,
  isCutFace: false,
  isInside: false,
};

function compileColourIndex(shape: CountedShape, iterations: number) {
  return compileFunction([TRAP_SOURCE, POINT_TEMPLATE], (operations, source, point) => {
    const maps = operations.createMapSampler(getMapAtlas(shape));
    if (hasSingleOrbit(shape)) {
      const constants = operations.bindLiterals(computeOrbitColourConstants(shape, TRAP_SOURCE, MAX_CPU_LENGTH));
      return computeOrbitColourIndex(operations, shape, maps, { ...constants, source }, point);
    }
    const settings = { ...source, ...operations.bindLiterals({ trapIncludesStart: !hasDifsPart(shape), iterations }) };
    const sample = { point: point.position, epsilon: point.epsilon, side: 'outside' } as const;
    const estimate = estimatePoint(operations, shape, bindEstimator(operations, shape, shape.iterations), sample);
    return computeEstimateColourIndex(operations, settings, estimate, point);
  });
}

/** The first sampler is that of the orbit trap. */
export function createIndexSamplers(preset: MandelboxPreset, fullDetail: boolean): IndexSampler[] {
  const { iterations } = computeCameraDistance(preset);
  const shape = toMandelbulb3dShape({ ...preset, iterations }, fullDetail);
  const computeIndex = compileColourIndex(shape, iterations);
  const unit = getUnitLength(preset);
  const packPoint = memoize(({ ray }: PathSegment) =>
    packConstants({
      ...POINT_TEMPLATE,
      position: getRayPoint(ray, ray.depth).divideScalar(unit).toArray(),
      epsilon: ray.epsilon / unit,
      exceedsEpsilon: ray.distance > ray.epsilon,
      isCutFace: isCutFace(ray),
      isInside: ray.isInside,
    }),
  );

  function createSampler(source: ColourSource): IndexSampler {
    const packedSource = packConstants({ ...TRAP_SOURCE, ...source });
    return { source, computeIndex: (segment) => computeIndex(packedSource, packPoint(segment)) || 0 };
  }

  return [
    TRAP_SOURCE,
    { ...TRAP_SOURCE, usesSecondSource: false },
    ...(hasSingleOrbit(shape) ? [...listLengthIncreaseSources(iterations), ...listAngleSources()] : []),
  ].map(createSampler);
}
