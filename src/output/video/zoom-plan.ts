import { isEqual } from 'es-toolkit';
import { computeLog2 } from '../../bignum/decimal.ts';
import type { MapLayout } from '../../materials/mandelbrot/exponential-map.ts';
import type { Size } from '../../math/geometry.ts';
import { getFrameCount } from '../../presets/animation.ts';
import { resolvePresetKeyframes } from '../../animation/resolve-keyframes.ts';
import { complexToScreen } from '../../camera/navigation.ts';
import { getIterationKey } from '../../presets/mandelbrot/iteration-key.ts';
import type { MandelbrotPreset } from '../../presets/preset.ts';
import type { AnimationJob } from './animation-job.ts';

/** The exponential (log-polar) maps from which the frames of a 2D zoom are resampled. */
export interface ZoomPlan {
  /** The deepest keyframe. Its centre is the pole of the maps. */
  target: MandelbrotPreset;
  layouts: readonly [MapLayout, MapLayout];
  /** The capacity of the buffer that holds both maps. */
  resultCount: number;
  /** ln of a pixel's size in the widest frame. */
  maxLogPixelSize: number;
}

/**
 * Sample density grows towards the pole. Inside this fraction of the frame radius, a map with `INNER_COLUMN_DIVISOR`
 * times fewer columns is still denser than the outer map at its edge.
 */
const INNER_RADIUS_RATIO = 1 / 8;
const INNER_COLUMN_DIVISOR = 4;
const MIN_RADIUS_PIXELS = 0.5;

/** The typical sample density over a frame, relative to the density at the outer radius. */
const MEAN_DENSITY_RATIO = 4;

/** The size of a result, and of its orbit statistic in a second buffer. */
export const RESULT_BYTES = 16;

/** Supersampling may fill this many bytes at 1920 × 1080, and proportionally more at a larger size. */
const SUPERSAMPLING_BUDGET_BYTES = 390e6;
const BUDGET_PIXELS = 1920 * 1080;
const MAX_BUFFER_BYTES = 2 ** 31;

/** A ring buffer holds up to two strips more than a frame needs, so large strips waste memory. */
const MAX_STRIP_RESULTS = 1.4e6;

/** The density is lowered by this factor until the maps fit. */
const DENSITY_STEP = 0.95;

/** The maximum difference, in rows, between the GPU's logarithm and the CPU's. */
export const ROW_TOLERANCE = 0.5;

export const getLogPixelSize = ({ view }: MandelbrotPreset, frame: Size): number =>
  computeLog2(view.radius) * Math.LN2 - Math.log(frame.height / 2);

/** The parameters that determine an iteration result, apart from its position. */
const getMapKey = (preset: MandelbrotPreset): unknown => [
  getIterationKey(preset),
  preset.maxIterations,
  preset.view.stretch,
  preset.view.stretchAngle,
];

/**
 * Returns undefined unless the animation zooms about one point with constant iteration parameters, and the maps cost
 * less than rendering each frame. They get fewer samples, down to one per pixel, to fit a buffer of `maxBufferBytes`.
 */
export function planZoom(
  { preset, size, samples, isFrameByFrame }: AnimationJob,
  maxBufferBytes: number = MAX_BUFFER_BYTES,
): ZoomPlan | undefined {
  if (isFrameByFrame || preset.scene !== 'mandelbrot') return undefined;
  const oscillatorPaths = Object.keys(preset.animation.oscillators ?? {});
  if (oscillatorPaths.some((path) => !/^(look\.|view\.rotation$)/.test(path))) return undefined;
  const keyframePresets = resolvePresetKeyframes<MandelbrotPreset>(preset).map(({ value }) => value);
  const logPixelSizes = keyframePresets.map((keyframe) => getLogPixelSize(keyframe, size));
  const target = keyframePresets[logPixelSizes.indexOf(Math.min(...logPixelSizes))]!;
  const maxLogPixelSize = Math.max(...logPixelSizes);
  const hasConstantIteration = keyframePresets.every(
    (keyframe) => keyframe.engine === 'auto' && isEqual(getMapKey(keyframe), getMapKey(target)),
  );
  if (!hasConstantIteration || maxLogPixelSize - Math.min(...logPixelSizes) < Math.LN2) return undefined;

  // The target's offset from the frame centre is greatest at a keyframe.
  const maxCentreOffset = Math.max(
    ...keyframePresets.map(({ view }) => Math.hypot(...complexToScreen(view, target.view))),
  );
  const frameRadius = (Math.hypot(size.width, size.height) + maxCentreOffset * size.height) / 2;
  const minResultCount = getResultCount(createLayouts(frameRadius, 1));
  const maxResultCount = Math.min(maxBufferBytes, MAX_BUFFER_BYTES) / RESULT_BYTES;
  if (!(minResultCount <= maxResultCount)) return undefined;

  const budgetBytes = SUPERSAMPLING_BUDGET_BYTES * Math.max(1, (size.width * size.height) / BUDGET_PIXELS);
  const resultBudget = Math.min(maxResultCount, budgetBytes / RESULT_BYTES / (target.orbitStatistic ? 2 : 1));
  let density = samples / MEAN_DENSITY_RATIO;
  while (density > 1 && getResultCount(createLayouts(frameRadius, density)) > resultBudget) density *= DENSITY_STEP;
  const layouts = createLayouts(frameRadius, Math.max(1, density));
  const totalLogZoom = logPixelSizes
    .slice(1)
    .reduce((sum, logPixelSize, index) => sum + Math.abs(logPixelSize - logPixelSizes[index]!), 0);
  const mapCost = minResultCount + totalLogZoom * 2 * Math.PI * frameRadius ** 2;
  return mapCost < getFrameCount(preset.animation) * size.width * size.height
    ? { target, layouts, resultCount: getResultCount(layouts), maxLogPixelSize }
    : undefined;
}

const getLayoutEnd = ({ start, stride, stripRows, ringSlotCount }: MapLayout): number =>
  start + stride * stripRows * ringSlotCount;
const getResultCount = ([, inner]: ZoomPlan['layouts']): number => getLayoutEnd(inner);

/** `density` is the number of results per pixel at `frameRadius`, where it is lowest. */
function createLayouts(frameRadius: number, density: number): ZoomPlan['layouts'] {
  const outerColumns = Math.ceil(2 * Math.PI * frameRadius * Math.sqrt(density));
  // One strip of the outer map spans a zoom factor of at most 2.
  const stripRows = Math.ceil(
    Math.min((outerColumns * Math.LN2) / (2 * Math.PI) + 2 * ROW_TOLERANCE, MAX_STRIP_RESULTS / outerColumns),
  );

  function createLayout(start: number, columns: number, innerRadius: number, outerRadius: number): MapLayout {
    const rows = (Math.log(outerRadius / innerRadius) * columns) / (2 * Math.PI) + 2 * ROW_TOLERANCE;
    // `stride` includes the renderer's margin, so that a strip needs a single buffer copy.
    return {
      start,
      columns,
      stride: columns + 2,
      stripRows,
      ringSlotCount: Math.ceil(rows / stripRows) + 1,
      innerRadius,
      outerRadius,
    };
  }

  const boundaryRadius = Math.max(frameRadius * INNER_RADIUS_RATIO, MIN_RADIUS_PIXELS);
  const outer = createLayout(0, outerColumns, boundaryRadius, frameRadius);
  return [
    outer,
    createLayout(
      getLayoutEnd(outer),
      Math.ceil(outerColumns / INNER_COLUMN_DIVISOR),
      MIN_RADIUS_PIXELS,
      boundaryRadius,
    ),
  ];
}
