// Predicts Mandelbulb3D's colour of each probe sample, as a function of the fitted values.
import { pick } from 'es-toolkit';
import { packConstants, type Packed } from '../../../formulas/3d/js/compile.ts';
import type { Vec3Tuple } from '../../../formulas/3d/operations.ts';
import type { Light } from '../../../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import type { ProbeSample } from '../../../shading/cpu-probe.ts';
import { computeMarchScale, computeShadingConstants, ROW_EXPONENTS } from '../shading-constants.ts';
import type { ShadingConstants } from '../shading-model.ts';
import { blendChannel, type StopBlend } from './gradient.ts';
import { compileSegmentShader, createSegmentDescriber, type FittedConstants } from './segment-shader.ts';
import type { PaletteLayout } from './palette-layout.ts';
import type { Visibility } from './visibility.ts';
import { createCellSummer } from './cell-sums.ts';

type Colour = number[];

/** Colours are display values that include their gain. */
export interface FittedValues {
  /** Those of the surface, then those of cut faces. */
  stops: Colour[];
  lights: Colour[];
  /** Top and bottom. */
  ambient: Colour[];
  background: Colour[];
  glow: Colour;
  /** The step count times the raystep, below which a ray gathers no glow. */
  glowThreshold: number;
  specularGain: number;
  occlusionGain: number;
  /** The fraction of the occlusion that applies to a light that is not fully occluded. */
  directOcclusion: number;
  fogDensity: number;
  gamma: number;
  backgroundCurve: number;
  /** By `FitInput.horizonDirections`. */
  horizonExtents: number[];
}

export interface FitInput {
  samples: ProbeSample[];
  /** Per sample and segment. */
  visibilities: Visibility[][];
  skyColours: Vec3Tuple[];
  /** Holds `candidate`. */
  file: Uint8Array;
  /** The preset that was probed. */
  source: MandelboxPreset;
  /** `source` with its lighting in Mandelbulb3D's model. */
  candidate: MandelboxPreset;
  /** The enabled lights of `candidate`. */
  lights: Light[];
  layout: PaletteLayout;
  /** Of the lights that draw a horizon, if any. */
  horizonDirections: Vec3Tuple[];
}

export interface PixelModel {
  appendCellSums: ReturnType<typeof createCellSummer>;
  /** Of each sample's camera ray. Undefined for a miss. */
  blends: (StopBlend | undefined)[];
  /** Returns the predicted minus the probed colour, with three channels per sample. */
  computeErrors(values: FittedValues): Float64Array;
}

const toVec3 = (colour: Colour): Vec3Tuple => colour as unknown as Vec3Tuple;
const toPair = ([top, bottom]: Colour[]): ShadingConstants['ambient'] => ({
  top: toVec3(top!),
  bottom: toVec3(bottom!),
});

export function createPixelModel(
  { file, candidate, layout, samples, visibilities, horizonDirections }: FitInput,
  initial: FittedValues,
): PixelModel {
  const constantsOfFile = computeShadingConstants(candidate, file);
  // The fitted specular colours are of full level, so the amount will equal the strength.
  const base = {
    ...constantsOfFile,
    reflection: { ...constantsOfFile.reflection, amount: candidate.lighting.reflections.strength },
  };
  const { raystep } = computeMarchScale(candidate);
  const toFittedConstants = (values: FittedValues): FittedConstants => ({
    ...pick(values, ['specularGain', 'occlusionGain', 'gamma', 'fogDensity']),
    lights: values.lights.map((colour, index) => ({
      colour: toVec3(colour),
      occlusionWeight: base.lights[index]!.occlusionWeight < 1 ? values.directOcclusion : 1,
    })),
    ambient: toPair(values.ambient),
    background: { ...toPair(values.background), rowExponent: ROW_EXPONENTS[values.backgroundCurve]! },
    glow: toVec3(values.glow),
    stepOffset: values.glowThreshold / raystep,
    horizonLights: horizonDirections.map((direction, index) => ({ direction, extent: values.horizonExtents[index]! })),
  });

  const describeSegment = createSegmentDescriber(candidate, base, visibilities[0]![0]!);
  const descriptions = samples.map(({ segments, screenPosition }, index) =>
    segments.map((segment, bounce) => describeSegment(segment, visibilities[index]![bounce]!, 0.5 - screenPosition[1])),
  );
  const paths = samples.map(({ segments }, index) =>
    segments.map((segment, bounce) => ({
      blend: layout.blends.get(segment),
      description: packConstants(descriptions[index]![bounce]!),
    })),
  );
  const shadeSegment = compileSegmentShader(base, candidate.lighting.surface.metal, [
    toFittedConstants(initial),
    descriptions[0]![0]!,
  ]);
  const [diffuse, reflected] = [new Float64Array(3), new Float64Array(3)];

  function shadePath(
    path: (typeof paths)[number],
    constants: Packed<FittedConstants>,
    stops: Float64Array[],
  ): Vec3Tuple {
    reflected.fill(0);
    for (let bounce = path.length - 1; ; bounce--) {
      const { blend, description } = path[bounce]!;
      for (let channel = 0; channel < 3; channel++) diffuse[channel] = blend ? blendChannel(stops, blend, channel) : 0;
      const { radiance, colour } = shadeSegment(constants, description, diffuse, reflected);
      if (bounce === 0) return colour;
      reflected.set(radiance);
    }
  }

  return {
    blends: paths.map(([first]) => first!.blend),
    appendCellSums: createCellSummer(samples),
    computeErrors(values) {
      const constants = packConstants(toFittedConstants(values));
      const stops = values.stops.map((colour) => new Float64Array(colour));
      const errors = new Float64Array(3 * paths.length);
      for (let index = 0; index < paths.length; index++) {
        const colour = shadePath(paths[index]!, constants, stops);
        // A degenerate sample, such as one with no gradient, does not take part.
        for (let channel = 0; channel < 3; channel++)
          errors[3 * index + channel] = colour[channel]! - samples[index]!.colour[channel]! || 0;
      }
      return errors;
    },
  };
}
