// Chooses the palette, lights, fog and background with which Mandelbulb3D's shading is closest to a preset's own.
import { clamp } from 'es-toolkit';
import type { Size } from '../../../math/geometry.ts';
import type { Checkpoint } from '../../../math/time-slices.ts';
import { LIGHT_NAMES, listAllLights, type Light, type Lighting } from '../../../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import { generateWithinBudget, probeView } from '../../../shading/cpu-probe.ts';
import { rgbToHex } from '../../palettes/colours.ts';
import { INDEX_RANGE, STOP_COUNT, writeCutRange, writeRange } from '../colours.ts';
import { colourStruct, effectsStruct, lightsStruct } from '../layout.ts';
import { writeReflections } from '../reflections.ts';
import { writeShading } from '../sections.ts';
import { encodeFogOffset } from '../shading-constants.ts';
import { computeSpecularColour, UNIT_GAIN } from '../specular.ts';
import { createIndexSamplers } from './colour-indices.ts';
import { fitColours } from './fit-colours.ts';
import { FIRST_HORIZON_LIGHT, listHorizonDirections, needsHorizon, writeHorizon } from './horizon.ts';
import type { FittedValues } from './pixel-model.ts';
import { choosePaletteLayout, type PaletteLayout } from './palette-layout.ts';
import { createVisibilityTracer, writeRaySettings } from './visibility.ts';
import { chooseFarDistance, createInitialLighting, listCandidateLights, withLights } from './initial-lighting.ts';
import { writeCamera } from '../camera.ts';
import { computePose } from '../exportable.ts';

export interface FitOptions {
  size: Size;
  fullDetail: boolean;
  checkpoint: Checkpoint;
}

/** A fitted light or glow with no channel above this is turned off. */
const MIN_VISIBLE_LEVEL = 0.01;

const toHex = (colour: readonly number[]): string =>
  rgbToHex(colour.map((channel) => Math.round(255 * clamp(channel, 0, 1))));

/** The least multiple of 0.1 that no channel exceeds. Each of the file's gain fields holds such a value exactly. */
const computeGain = (channels: number[]): number => Math.max(1, Math.ceil(10 * Math.max(...channels))) / 10;
const toHexAtGain = (colour: number[], gain: number): string => toHex(colour.map((channel) => channel / gain));

function applyFittedValues(lighting: Lighting, lights: Light[], fitted: FittedValues): Lighting {
  const [ambientGain, glowGain] = [computeGain(fitted.ambient.flat()), computeGain(fitted.glow)];
  const [top, bottom] = fitted.ambient.map((colour) => toHexAtGain(colour, ambientGain)) as [string, string];
  const [zenith, ground] = fitted.background.map(toHex) as [string, string];
  const fittedLights = fitted.lights.map((colour, index): Light => {
    const intensity = computeGain(colour);
    return {
      ...lights[index]!,
      enabled: Math.max(...colour) > MIN_VISIBLE_LEVEL,
      intensity,
      colour: toHexAtGain(colour, intensity),
    };
  });
  return withLights(
    {
      ...lighting,
      gamma: 2 ** fitted.gamma,
      sky: {
        ...lighting.sky,
        followsCamera: true,
        zenith,
        ground,
        intensity: ambientGain,
        ambient: { enabled: true, top, bottom },
      },
      occlusion: { ...lighting.occlusion, strength: fitted.occlusionGain },
      fog: { ...lighting.fog, density: fitted.fogDensity },
      glow: {
        enabled: Math.max(...fitted.glow) > MIN_VISIBLE_LEVEL,
        strength: glowGain,
        colour: toHexAtGain(fitted.glow, glowGain),
      },
    },
    fittedLights.filter(({ enabled }) => enabled),
  );
}

function writeFittedPalette(file: Uint8Array, layout: PaletteLayout, fitted: FittedValues, metal: number): void {
  const { source, surface, cutFace } = layout;
  const toStoredPosition = (position: number): number => Math.floor(position * INDEX_RANGE);
  const stops = surface.positions.map((position, stop) => {
    const diffuse = toHex(fitted.stops[stop]!);
    return { position: toStoredPosition(position), diffuse, specular: computeSpecularColour(diffuse, metal, 1) };
  });
  const cutStops = cutFace.positions.map((position, stop) => ({
    position: toStoredPosition(position),
    colour: toHex(fitted.stops[STOP_COUNT + stop]!),
  }));
  const { usesSecondSource, ...secondSource } = source;
  writeRange(file, surface.requestedRange);
  writeCutRange(file, cutFace.requestedRange);
  effectsStruct.set(file, secondSource);
  colourStruct.set(file, {
    stops,
    cutStops,
    usesSecondSource,
    paletteRepeats: surface.repeats,
    specularGain: Math.round(UNIT_GAIN * fitted.specularGain),
    diffuseShadowing: Math.round(256 * fitted.directOcclusion),
    fogOffset: encodeFogOffset(fitted.glowThreshold),
    isFogPositive: true,
    backgroundCurve: fitted.backgroundCurve,
  });
}

/** Writes `preset`'s lighting, with the sun's specular exponent for every light. */
function writeLighting(file: Uint8Array, preset: MandelboxPreset): void {
  writeShading(file, preset);
  const { shininess } = lightsStruct[0]!.get(file);
  for (const light of lightsStruct) light.set(file, { shininess });
}

/** Writes the lighting block of `file`, which must already hold the scene of `preset`. The result is reproducible. */
export async function fitLighting(
  file: Uint8Array,
  preset: MandelboxPreset,
  { size, fullDetail, checkpoint }: FitOptions,
): Promise<void> {
  let probe = await probeView(preset, size, checkpoint);
  if (preset.shading === 'path-traced')
    probe = await (await import('./path-traced-probe.ts')).applyPathTracing(preset, probe, checkpoint);
  writeShading(file, preset);
  const hasHorizon =
    listAllLights(preset.lighting).filter(({ enabled }) => enabled).length <= FIRST_HORIZON_LIGHT &&
    needsHorizon(probe.samples);
  const horizonDirections = hasHorizon ? listHorizonDirections(preset) : [];
  const lights = listCandidateLights(preset).slice(0, LIGHT_NAMES.length - horizonDirections.length);
  const lighting = createInitialLighting(file, preset, lights, hasHorizon);
  const camera = { ...preset.camera, far: chooseFarDistance(preset, probe) };
  const candidate = { ...preset, image: size, camera, lighting };
  writeCamera(file, computePose(candidate, size), size);
  writeLighting(file, candidate);
  writeRaySettings(file, candidate, lights, probe);

  const traceVisibility = createVisibilityTracer(file, candidate, lights, probe);
  const visibilities = await generateWithinBudget(probe.marcher, checkpoint, probe.samples.length, (index) =>
    probe.samples[index]!.segments.map((segment) =>
      traceVisibility(segment, 0.5 - probe.samples[index]!.screenPosition[1], index),
    ),
  );
  const hits = probe.samples.flatMap(({ segments }) => segments).filter(({ ray }) => ray.isHit);
  const layout = choosePaletteLayout(file, hits, createIndexSamplers(preset, fullDetail));
  await checkpoint();
  const samples = probe.samples.slice(0, visibilities.length);
  const fitted = await fitColours(
    {
      file,
      source: preset,
      candidate,
      lights,
      layout,
      samples,
      visibilities,
      skyColours: probe.skyColours,
      horizonDirections,
    },
    checkpoint,
  );

  writeLighting(file, { ...candidate, lighting: applyFittedValues(lighting, lights, fitted) });
  writeHorizon(file, preset, fitted.horizonExtents);
  writeFittedPalette(file, layout, fitted, lighting.surface.metal);
  writeReflections(file, lighting.reflections);
}
