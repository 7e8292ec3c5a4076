// Chooses the colour source, the colour ranges and the stop positions whose gradients best predict the view's albedo.
import { minBy, partition, range, sortBy } from 'es-toolkit';
import { isCutFace } from '../../../camera/cpu-ray.ts';
import type { PathSegment } from '../../../shading/cpu-shading.ts';
import type { ColourSource } from '../colour-index.ts';
import { CUT_STOP_COUNT, readCutRange, readRange, STOP_COUNT, writeCutRange, writeRange } from '../colours.ts';
import { MAX_INDEX } from '../shading-model.ts';
import type { IndexSampler } from './colour-indices.ts';
import {
  computeStopBlend,
  createQuantileFunction,
  distributeStops,
  fitGradient,
  refineStops,
  type AlbedoSample,
  type GradientLayout,
  type StopBlend,
} from './gradient.ts';

/** `range` is the nearest to `requestedRange` that the file's sliders can hold. */
type StoredLayout = GradientLayout & { requestedRange: GradientLayout['range'] };

export interface PaletteLayout {
  source: ColourSource;
  surface: StoredLayout;
  cutFace: StoredLayout;
  /** The mean albedo at each stop: those of the surface, then those of cut faces. */
  colours: number[][];
  /** For each hit. The stops are indices of `colours`. */
  blends: Map<PathSegment, StopBlend>;
}

const MIN_RANGE_LENGTH = 8;
const PERIOD_COUNT = 40;
const PERIOD_RATIO = 0.92;
/** A repeating palette, or a source other than the trap, must predict this much better, so that noise does not select it. */
const ALTERNATIVE_PENALTY = 1.15;
/** The number of samples that choose the source and the period. */
const SELECTION_SAMPLE_COUNT = 300;
/** The number of sources for which repeating palettes are tried. */
const FINALIST_COUNT = 2;
/** Points of a cut face that escape have the largest index, so the best range may exclude an upper quantile. */
const CUT_RANGE_QUANTILES = [1, 0.95, 0.9, 0.8, 0.7, 0.6, 0.5];

const toAlbedoSamples = (samples: PathSegment[], { computeIndex }: IndexSampler): AlbedoSample[] =>
  samples.map((sample) => ({ index: computeIndex(sample), albedo: sample.albedo }));

/** Returns the layout that covers `samples` once, and then repeating ones with ever shorter periods. */
function* generateSurfaceLayouts(scratchFile: Uint8Array, samples: AlbedoSample[]): Generator<StoredLayout> {
  const getQuantile = createQuantileFunction(samples);
  const start = Math.min(getQuantile(0), MAX_INDEX - MIN_RANGE_LENGTH);
  const length = Math.max(getQuantile(1) - start, MIN_RANGE_LENGTH);
  for (const exponent of range(PERIOD_COUNT)) {
    const requestedRange: StoredLayout['range'] = [start, start + length * PERIOD_RATIO ** exponent];
    writeRange(scratchFile, requestedRange);
    const [storedRange, repeats] = [readRange(scratchFile), exponent > 0];
    const positions = repeats
      ? range(STOP_COUNT).map((stop) => stop / STOP_COUNT)
      : distributeStops(STOP_COUNT, storedRange, getQuantile);
    yield { repeats, requestedRange, range: storedRange, positions };
  }
}

function chooseSurfaceLayout(
  scratchFile: Uint8Array,
  hits: PathSegment[],
  samplers: IndexSampler[],
): { sampler: IndexSampler; layout: StoredLayout } {
  function evaluateLayouts(sampler: IndexSampler, samples: AlbedoSample[], layoutCount: number) {
    const candidates = generateSurfaceLayouts(scratchFile, samples)
      .take(layoutCount)
      .map((layout) => {
        const penalty = ALTERNATIVE_PENALTY ** (Number(layout.repeats) + Number(sampler !== samplers[0]));
        return { sampler, samples, layout, cost: penalty * fitGradient(layout, samples).error };
      });
    return minBy(candidates.toArray(), ({ cost }) => cost)!;
  }
  const selectionHits = hits.slice(0, SELECTION_SAMPLE_COUNT);
  const [trap, ...others] = samplers.map((sampler) =>
    evaluateLayouts(sampler, toAlbedoSamples(selectionHits, sampler), 1),
  );
  const finalists = [trap!, ...sortBy(others, ['cost']).slice(0, FINALIST_COUNT - 1)];
  return minBy(
    finalists.map(({ sampler, samples }) => evaluateLayouts(sampler, samples, PERIOD_COUNT)),
    ({ cost }) => cost,
  )!;
}

/** The file has one `repeats` for both gradients. */
function chooseCutFaceLayout(scratchFile: Uint8Array, samples: AlbedoSample[], repeats: boolean): StoredLayout {
  const getQuantile = createQuantileFunction(samples);
  const layouts = CUT_RANGE_QUANTILES.map((quantile) => {
    const requestedRange: StoredLayout['range'] = [getQuantile(0), getQuantile(quantile)];
    writeCutRange(scratchFile, requestedRange);
    const storedRange = readCutRange(scratchFile);
    const positions = distributeStops(CUT_STOP_COUNT, storedRange, (fraction) => getQuantile(fraction * quantile));
    return refineStops(refineStops({ repeats, requestedRange, range: storedRange, positions }, samples), samples);
  });
  return minBy(layouts, (layout) => fitGradient(layout, samples).error)!;
}

export function choosePaletteLayout(file: Uint8Array, hits: PathSegment[], samplers: IndexSampler[]): PaletteLayout {
  const [cutHits, surfaceHits] = partition(hits, ({ ray }) => isCutFace(ray));
  const { sampler, layout } = chooseSurfaceLayout(file.slice(), surfaceHits, samplers);
  const [surfaceSamples, cutSamples] = [toAlbedoSamples(surfaceHits, sampler), toAlbedoSamples(cutHits, sampler)];
  const surface = refineStops(layout, surfaceSamples);
  const cutFace = chooseCutFaceLayout(file.slice(), cutSamples, surface.repeats);
  const blends = new Map(
    surfaceHits.map((hit, index) => [hit, computeStopBlend(surface, surfaceSamples[index]!.index)]),
  );
  for (const [index, hit] of cutHits.entries()) {
    const { stop, nextStop, weight } = computeStopBlend(cutFace, cutSamples[index]!.index);
    blends.set(hit, { stop: STOP_COUNT + stop, nextStop: STOP_COUNT + nextStop, weight });
  }
  const colours = [
    ...fitGradient(surface, surfaceSamples).colours,
    ...fitGradient(cutFace, cutSamples.length > 0 ? cutSamples : surfaceSamples).colours,
  ];
  return { source: sampler.source, surface, cutFace, colours, blends };
}
