// Minimises the squared difference between the probed colours and Mandelbulb3D's.
import { minBy, range } from 'es-toolkit';
import { get, set } from 'es-toolkit/compat';
import { solveLeastSquares, type Unknown } from '../../../math/least-squares.ts';
import type { Checkpoint } from '../../../math/time-slices.ts';
import { hexToRgb } from '../../palettes/colours.ts';
import { getAmbientLight } from '../environment.ts';
import type { StopBlend } from './gradient.ts';
import { createPixelModel, type FitInput, type FittedValues, type PixelModel } from './pixel-model.ts';

/** A colour or a scalar of `FittedValues`. */
interface Term {
  path: [key: keyof FittedValues, index?: number];
  min?: number;
  max: number;
  /** The weight of its initial value, relative to that of the whole frame. */
  priorWeight: number;
}

type FitResult = { values: FittedValues; cost: number };

const MAX_ITERATIONS = 6;
const DIFFERENCE_STEP = 1e-3;
/** With a horizon. A denser fog than `max` would hide its lights, whose extents would then have no gradient. */
const HORIZON_FOG_DENSITY = { initial: 0.65, max: 1.05 };
const BACKGROUND_CURVES = [0, 1, 2];

const toColour = (hex: string, gain = 1): number[] => hexToRgb(hex).map((channel) => (gain * channel) / 255);

function createInitialValues({
  source,
  candidate,
  lights,
  layout,
  skyColours,
  horizonDirections,
}: FitInput): FittedValues {
  const { occlusion, fog, glow, surface } = candidate.lighting;
  const ambient = getAmbientLight(source.lighting);
  return {
    stops: layout.colours,
    // At full strength, Mandelbulb3D's sum would be clipped, where the errors have no gradient.
    lights: lights.map(({ colour, intensity }) => toColour(colour, 0.7 * Math.min(intensity, 1.5))),
    ambient: [ambient.top, ambient.bottom].map((colour) =>
      toColour(colour, source.shading === 'headlight' ? 0 : 0.7 * Math.min(ambient.gain, 1)),
    ),
    background: skyColours.map((colour) => [...colour]),
    glow: toColour(glow.colour, glow.enabled ? 0.5 * Math.min(source.lighting.glow.strength, 2) : 0),
    glowThreshold: 10,
    specularGain: Math.min(0.3 * surface.gloss, 1),
    occlusionGain: occlusion.enabled ? Math.min(0.7 * occlusion.strength, 1) : 0,
    directOcclusion: 0.5,
    fogDensity: fog.enabled ? fog.density : 0,
    gamma: 0,
    backgroundCurve: 0,
    horizonExtents: horizonDirections.map(() => 0),
  };
}

/** The maxima are those of Mandelbulb3D's sliders. */
function listTerms({ candidate, lights, layout }: FitInput): Term[] {
  const { occlusion, fog, glow, surface } = candidate.lighting;
  const listColours = (key: keyof FittedValues, count: number, max: number, priorWeight: number): Term[] =>
    range(count).map((index) => ({ path: [key, index], max, priorWeight }));
  const optionalTerms: [isUsed: boolean, Term][] = [
    [glow.enabled, { path: ['glow'], max: 2.6, priorWeight: 1e-5 }],
    [glow.enabled, { path: ['glowThreshold'], max: 80, priorWeight: 1e-8 }],
    [surface.gloss > 0, { path: ['specularGain'], max: 7, priorWeight: 1e-4 }],
    [occlusion.enabled, { path: ['occlusionGain'], max: 2, priorWeight: 5e-3 }],
    [occlusion.enabled, { path: ['directOcclusion'], max: 0.99, priorWeight: 5e-4 }],
    [fog.enabled, { path: ['fogDensity'], max: 5.2, priorWeight: 2e-5 }],
  ];
  return [
    ...listColours('stops', layout.colours.length, 1, 5e-4),
    ...listColours('lights', lights.length, 9.9, 1e-4),
    ...listColours('ambient', 2, 3, 1e-4),
    ...listColours('background', 2, 1, 2e-4),
    { path: ['gamma'], min: -0.95, max: 0.95, priorWeight: 5e-3 },
    ...optionalTerms.filter(([isUsed]) => isUsed).map(([, term]) => term),
  ];
}

function getStopWeight(blend: StopBlend | undefined, stop: number): number {
  if (!blend) return 0;
  return (stop === blend.stop ? 1 - blend.weight : 0) + (stop === blend.nextStop ? blend.weight : 0);
}

/** Returns `derivative` times the weight of each sample in `channel`, and 0 in the other channels. */
function selectChannel(derivative: Float64Array, channel: number, weights: number[]): Float64Array {
  const selected = new Float64Array(derivative.length);
  for (let index = 0; index < weights.length; index++)
    selected[3 * index + channel] = derivative[3 * index + channel]! * weights[index]!;
  return selected;
}

const readTerm = (values: FittedValues, { path }: Term): number[] =>
  [get(values, path as string[]) as number | number[]].flat();

function writeTerms(values: FittedValues, terms: Term[], components: number[]): FittedValues {
  const [result, remaining] = [structuredClone(values), [...components]];
  for (const term of terms) {
    const taken = remaining.splice(0, readTerm(values, term).length);
    set(result, term.path as string[], taken.length === 1 ? taken[0] : taken);
  }
  return result;
}

/** Fits `terms`, with the rest of `initial` constant. */
async function fitTerms(
  model: PixelModel,
  initial: FittedValues,
  terms: Term[],
  checkpoint: Checkpoint,
): Promise<FitResult> {
  const sampleCount = model.blends.length;
  const unknowns = terms.flatMap((term) =>
    readTerm(initial, term).map((value): Unknown => ({
      initial: value,
      min: term.min ?? 0,
      max: term.max,
      priorWeight: term.priorWeight * sampleCount,
    })),
  );
  const computeResiduals = (components: number[]): Float64Array =>
    model.appendCellSums(model.computeErrors(writeTerms(initial, terms, components)));

  // A colour's channel affects only the same channel of a pixel, and the stops affect it only through their blend. So
  // one finite difference gives the derivatives by all channels of a colour, or of all stops.
  async function computeJacobian(components: number[], residuals: Float64Array): Promise<Float64Array[]> {
    const values = writeTerms(initial, terms, components);
    function differentiate(varied: Term[]): Float64Array {
      const shifted = writeTerms(
        values,
        varied,
        varied.flatMap((term) => readTerm(values, term)).map((value) => value + DIFFERENCE_STEP),
      );
      const errors = model.computeErrors(shifted);
      return errors.map((error, row) => (error - residuals[row]!) / DIFFERENCE_STEP);
    }
    const paletteTerms = terms.filter(({ path: [key] }) => key === 'stops');
    let paletteDerivative: Float64Array | undefined;
    const columns = [];
    for (const term of terms) {
      const [key, index] = term.path;
      const derivative = key === 'stops' ? (paletteDerivative ??= differentiate(paletteTerms)) : differentiate([term]);
      const weights = model.blends.map((blend) => (key === 'stops' ? getStopWeight(blend, index!) : 1));
      const isScalar = readTerm(values, term).length === 1;
      columns.push(
        ...(isScalar ? [derivative] : range(3).map((channel) => selectChannel(derivative, channel, weights))),
      );
      await checkpoint();
    }
    return columns.map(model.appendCellSums);
  }

  const { values, cost } = await solveLeastSquares({ unknowns, computeResiduals, computeJacobian }, MAX_ITERATIONS);
  return { values: writeTerms(initial, terms, values), cost };
}

export async function fitColours(input: FitInput, checkpoint: Checkpoint): Promise<FittedValues> {
  const [initial, terms] = [createInitialValues(input), listTerms(input)];
  const model = createPixelModel(input, initial);
  const results = [await fitTerms(model, initial, terms, checkpoint)];
  if (input.horizonDirections.length > 0) {
    const horizonExtents = initial.horizonExtents.map(() => 1);
    const horizonTerms: Term[] = [
      ...terms.map((term) => (term.path[0] === 'fogDensity' ? { ...term, max: HORIZON_FOG_DENSITY.max } : term)),
      ...horizonExtents.map((_, index): Term => ({ path: ['horizonExtents', index], max: 4, priorWeight: 1e-5 })),
    ];
    const horizonInitial = { ...initial, horizonExtents, fogDensity: HORIZON_FOG_DENSITY.initial };
    results.push(await fitTerms(model, horizonInitial, horizonTerms, checkpoint));
  }
  const { values } = minBy(results, ({ cost }) => cost)!;
  const backgroundTerms = terms.filter(({ path: [key] }) => key === 'background');
  const curveResults = [];
  for (const backgroundCurve of BACKGROUND_CURVES)
    curveResults.push(await fitTerms(model, { ...values, backgroundCurve }, backgroundTerms, checkpoint));
  return minBy(curveResults, ({ cost }) => cost)!.values;
}
