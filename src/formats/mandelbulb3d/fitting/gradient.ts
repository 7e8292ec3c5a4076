// Piecewise linear gradients over a colour index, and how well one can predict the albedo of a set of samples.
import { clamp, minBy, range, sumBy } from 'es-toolkit';
import type { Vec3Tuple } from '../../../formulas/3d/operations.ts';
import { modulo } from '../../../math/scalars.ts';

export interface AlbedoSample {
  index: number;
  albedo: Vec3Tuple;
}

export interface GradientLayout {
  repeats: boolean;
  /** The colour indices of positions 0 and 1. */
  range: [start: number, end: number];
  /** Increasing from 0. */
  positions: number[];
}

/** A colour is that of `stop`, mixed with that of `nextStop` by `weight`. */
export interface StopBlend {
  stop: number;
  nextStop: number;
  weight: number;
}

/** A gradient that does not repeat must end before 1, where it wraps to the first stop. */
const LAST_POSITION = 0.99;
/** For a gradient with no samples. */
const DEFAULT_ALBEDO = 0.6;
/** The weight of the mean albedo in each stop's colour, in samples. */
const PRIOR_WEIGHT = 0.01;
const OUTLIER_FRACTION = 0.01;
/** The fraction of uniform spacing in the initial stop positions. The rest follows the quantiles of the samples. */
const UNIFORM_FRACTION = 0.3;
/** Where a stop may move to, as fractions of the interval between its neighbours. */
const MOVE_FRACTIONS = [0.1, 0.3, 0.5, 0.7, 0.9];

export function computeStopBlend(
  { repeats, positions, range: [start, end] }: GradientLayout,
  index: number,
): StopBlend {
  const unwrapped = (index - start) / (end - start);
  const position = repeats ? modulo(unwrapped, 1) : Math.max(0, Math.min(unwrapped, positions.at(-1)!));
  let stop = positions.length - 1;
  while (positions[stop]! > position) stop--;
  const weight = (position - positions[stop]!) / ((positions[stop + 1] ?? 1) - positions[stop]!);
  return { stop, nextStop: (stop + 1) % positions.length, weight };
}

export const blendChannel = (colours: Float64Array[], { stop, nextStop, weight }: StopBlend, channel: number): number =>
  (1 - weight) * colours[stop]![channel]! + weight * colours[nextStop]![channel]!;

function fitChannel(
  stopCount: number,
  blends: StopBlend[],
  samples: AlbedoSample[],
  channel: number,
): { levels: Float64Array; error: number } {
  const [sums, weights] = [new Float64Array(stopCount), new Float64Array(stopCount)];
  for (let index = 0; index < blends.length; index++) {
    const { stop, nextStop, weight } = blends[index]!;
    const level = samples[index]!.albedo[channel]!;
    sums[stop]! += (1 - weight) * level;
    sums[nextStop]! += weight * level;
    weights[stop]! += 1 - weight;
    weights[nextStop]! += weight;
  }
  const meanLevel = sums.reduce((sum, value) => sum + value) / samples.length || DEFAULT_ALBEDO;
  const levels = sums.map((sum, stop) => (sum + PRIOR_WEIGHT * meanLevel) / (weights[stop]! + PRIOR_WEIGHT));
  let error = 0;
  for (let index = 0; index < blends.length; index++) {
    const { stop, nextStop, weight } = blends[index]!;
    error += ((1 - weight) * levels[stop]! + weight * levels[nextStop]! - samples[index]!.albedo[channel]!) ** 2;
  }
  return { levels, error };
}

/** Returns each stop's weighted mean albedo, and the squared error of that gradient. */
export function fitGradient(layout: GradientLayout, samples: AlbedoSample[]): { colours: number[][]; error: number } {
  const blends = samples.map(({ index }) => computeStopBlend(layout, index));
  const channels = range(3).map((channel) => fitChannel(layout.positions.length, blends, samples, channel));
  return {
    colours: layout.positions.map((_, stop) => channels.map(({ levels }) => levels[stop]!)),
    error: sumBy(channels, ({ error }) => error),
  };
}

/** Returns a function from a fraction to that quantile of the indices, without outliers. */
export function createQuantileFunction(samples: AlbedoSample[]): (fraction: number) => number {
  const sorted = Float64Array.from(samples, ({ index }) => index).sort();
  return (fraction) =>
    sorted[Math.round((sorted.length - 1) * (OUTLIER_FRACTION + fraction * (1 - 2 * OUTLIER_FRACTION)))] ?? 0;
}

/** Spreads `stopCount` positions over `indexRange`, more densely where the samples are. */
export function distributeStops(
  stopCount: number,
  [start, end]: GradientLayout['range'],
  getQuantile: (fraction: number) => number,
): number[] {
  return range(stopCount).map((stop) => {
    const fraction = stop / (stopCount - 1);
    const quantilePosition = stop === 0 ? 0 : clamp((getQuantile(fraction) - start) / (end - start), 0, 1);
    return LAST_POSITION * (UNIFORM_FRACTION * fraction + (1 - UNIFORM_FRACTION) * quantilePosition);
  });
}

/** Moves each stop in turn to the position between its neighbours with the least error. */
export function refineStops<Layout extends GradientLayout>(initial: Layout, samples: AlbedoSample[]): Layout {
  return range(1, initial.positions.length).reduce((layout, stop) => {
    const [low, high] = [layout.positions[stop - 1]!, layout.positions[stop + 1] ?? LAST_POSITION];
    const moves = MOVE_FRACTIONS.map((fraction) => ({
      ...layout,
      positions: layout.positions.with(stop, low + fraction * (high - low)),
    }));
    return minBy([layout, ...moves], (candidate) => fitGradient(candidate, samples).error)!;
  }, initial);
}
