// The palette, and the mapping from surface points to palette positions.
import { clamp } from 'es-toolkit';
import { MAX_COLOUR_INDEX } from '../../formulas/3d/estimators/smooth-iteration.ts';
import type { Lighting } from '../../presets/mandelbox/lighting.ts';
import type { Palette } from '../../presets/palette.ts';
import { sampleHexColours } from '../palettes/colours.ts';
import { modulo, roundSignificant } from '../../math/scalars.ts';
import { fitSpecular, computeSpecularColour } from './specular.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import type { ColourSource } from './colour-index.ts';
import { INDEX_PER_TRAP, type PaletteMapping } from './shading-model.ts';
import { effectsStruct, colourStruct } from './layout.ts';

type Surface = Lighting['surface'];

export const STOP_COUNT = 10;
export const CUT_STOP_COUNT = 4;

/** Stop positions and colour indices both have 15 bits. */
export const INDEX_RANGE = 32_768;

/** The colour index of a cut face per fourth power of its range sliders. */
const CUT_INDEX_SCALE = 0.000158025;
const MAX_CUT_SLIDER = 120;

/** The positions of `stops` are in the file's unit. */
export const createPalette = (stops: Palette['stops']): Palette => ({
  name: 'Mandelbulb3D',
  blend: 'srgb',
  stops: stops.map(({ position, colour }) => ({ position: Math.min(1, position / INDEX_RANGE), colour })),
});

export const readPalette = (file: Uint8Array): Palette =>
  createPalette(colourStruct.get(file).stops.map(({ position, diffuse }) => ({ position, colour: diffuse })));

/**
 * Returns `STOP_COUNT` positions: the palette's, padded by bisecting the widest intervals, or uniform ones if it has
 * more.
 */
function chooseStopPositions({ stops }: Palette): number[] {
  const positions = [...new Set([0, ...stops.map(({ position }) => position % 1)])].toSorted((a, b) => a - b);
  if (positions.length > STOP_COUNT) return Array.from({ length: STOP_COUNT }, (_, index) => index / STOP_COUNT);
  while (positions.length < STOP_COUNT) {
    const gaps = positions.map((position, index) => (positions[index + 1] ?? 1) - position);
    const widestIndex = gaps.indexOf(Math.max(...gaps));
    positions.splice(widestIndex + 1, 0, positions[widestIndex]! + gaps[widestIndex]! / 2);
  }
  return positions;
}

export function writePalette(file: Uint8Array, palette: Palette, { orbitTrap, offset, metal }: Surface): void {
  const positions = chooseStopPositions(palette);
  const colours = sampleHexColours(palette, orbitTrap ? positions : positions.map(() => offset));
  const { level } = fitSpecular(file);
  const stops = positions.map((position, index) => ({
    position: Math.floor(position * INDEX_RANGE),
    diffuse: colours[index]!,
    specular: computeSpecularColour(colours[index]!, metal, level),
  }));
  colourStruct.set(file, { stops, diffuseMap: 0, diffuseMapHighByte: 0 });
}

const sliderToIndex = (slider: number): number => ((slider + 30) / 90) ** 2 * 32_767 - 10_900;
const indexToSlider = (index: number): number => 90 * Math.sqrt(Math.max(0, index + 10_900) / 32_767) - 30;

/** The colour indices at which the palette starts and ends. */
export function readRange(file: Uint8Array): [number, number] {
  const { rangeStart, rangeEnd, hasFineRange, fineStart, fineEnd } = colourStruct.get(file);
  const [start, end] = [sliderToIndex(rangeStart), sliderToIndex(rangeEnd)];
  const fineSliderToIndex = (slider: number): number => start + ((end - start) * (slider - 30)) / 60;
  return hasFineRange ? [fineSliderToIndex(fineStart), fineSliderToIndex(fineEnd)] : [start, end];
}

export function writeRange(file: Uint8Array, range: [number, number]): void {
  const rangeStart = clamp(Math.floor(indexToSlider(Math.min(...range))), -30, 89);
  const rangeEnd = clamp(Math.ceil(indexToSlider(Math.max(...range))), rangeStart + 1, 90);
  const [start, end] = [sliderToIndex(rangeStart), sliderToIndex(rangeEnd)];
  const [fineStart, fineEnd] = range.map((index) =>
    clamp(Math.round(30 + (60 * (index - start)) / (end - start)), 0, 120),
  );
  // An empty range would divide by zero.
  const fineRange = { fineStart, fineEnd: fineEnd === fineStart ? fineEnd! + 1 : fineEnd };
  colourStruct.set(file, { rangeStart, rangeEnd, hasFineRange: true, ...fineRange });
}

/** Per colour source: the conversions to and from a colour index, and a typical value. */
const COLOUR_SOURCES = {
  trap: {
    toIndex: (trap: number): number => INDEX_PER_TRAP * trap * Math.abs(trap),
    fromIndex: (index: number): number => Math.sign(index) * Math.sqrt(Math.abs(index) / INDEX_PER_TRAP),
    typicalValue: 1,
  },
  iterations: {
    toIndex: (colourIndex: number): number => (INDEX_RANGE - 1) * (1 - colourIndex / MAX_COLOUR_INDEX),
    fromIndex: (index: number): number => MAX_COLOUR_INDEX * (1 - index / (INDEX_RANGE - 1)),
    typicalValue: MAX_COLOUR_INDEX / 5,
  },
};

export function readSurface(file: Uint8Array): Partial<Surface> {
  const { usesSecondSource, paletteRepeats } = colourStruct.get(file);
  const source = usesSecondSource ? 'trap' : 'iterations';
  const [start, end] = readRange(file).map(COLOUR_SOURCES[source].fromIndex) as [number, number];
  const density = clamp(1 / (end - start), -1e4, 1e4);
  const offset = -start * density;
  return {
    source,
    density: roundSignificant(density),
    repeats: paletteRepeats,
    offset: roundSignificant(paletteRepeats ? modulo(offset, 1) : offset),
  };
}

/** The colour indices at which the palette of `surface` starts and ends. */
function computeRange(file: Uint8Array, { source, density, offset, repeats }: Surface): [number, number] {
  const { toIndex, fromIndex, typicalValue } = COLOUR_SOURCES[source];
  const stored = readSurface(file);
  const storedRange = readRange(file);
  if (source === stored.source && density === stored.density && offset === stored.offset) return storedRange;
  // The period that is nearest the file's own range is within the sliders' range, and continues the file's colours.
  const anchor = source === stored.source ? fromIndex(storedRange[0]) : typicalValue - 0.5 / (density || 1e-9);
  const period = repeats ? Math.round(offset + density * anchor) : 0;
  const positionToIndex = (position: number): number => toIndex((position - offset) / (density || 1e-9));
  return [positionToIndex(period), positionToIndex(period + 1)];
}

/** The second source is the file's own, whichever that is. */
export function readColourSource(file: Uint8Array, { source }: Surface): ColourSource {
  const { secondColourSource, colourIteration, colourMultiplier } = effectsStruct.get(file);
  return { usesSecondSource: source === 'trap', secondColourSource, colourIteration, colourMultiplier };
}

/** Unless `keepsSecondSource`, the second source becomes the trap of the whole orbit, as in the studio's shading. */
export function writeColouring(file: Uint8Array, surface: Surface, keepsSecondSource: boolean): void {
  writeRange(file, computeRange(file, surface));
  colourStruct.set(file, { paletteRepeats: surface.repeats, usesSecondSource: surface.source === 'trap' });
  if (!keepsSecondSource) effectsStruct.set(file, { secondColourSource: 0, colourIteration: 0 });
}

function createMapping([start, end]: [number, number], { stops }: Palette): PaletteMapping {
  const scale = clamp(1 / (end - start), -1e3, 1e3);
  return { scale, offset: -start * scale, lastStop: Math.max(...stops.map(({ position }) => position)) };
}

export function getSurfaceMapping(
  file: Uint8Array,
  { palette, lighting: { surface } }: MandelboxPreset,
): PaletteMapping {
  const mapping = createMapping(computeRange(file, surface), palette);
  return surface.orbitTrap && surface.density !== 0 ? mapping : { ...mapping, scale: 0, offset: surface.offset };
}

/** The colour indices at which the gradient of cut faces starts and ends. The second slider marks its middle. */
export function readCutRange(file: Uint8Array): [number, number] {
  const { cutRangeStart, cutRangeEnd } = colourStruct.get(file);
  const [start, middle] = [CUT_INDEX_SCALE * cutRangeStart ** 4, CUT_INDEX_SCALE * cutRangeEnd ** 4];
  return [start, 2 * middle - start];
}

/** Writes the narrowest range that contains `start` and `end`. */
export function writeCutRange(file: Uint8Array, [start, end]: [number, number]): void {
  const cutRangeStart = Math.min(Math.floor((start / CUT_INDEX_SCALE) ** 0.25), MAX_CUT_SLIDER - 1);
  const middle = (cutRangeStart ** 4 + end / CUT_INDEX_SCALE) / 2;
  colourStruct.set(file, {
    cutRangeStart,
    cutRangeEnd: clamp(Math.ceil(middle ** 0.25), cutRangeStart + 1, MAX_CUT_SLIDER),
  });
}

export const getCutFaceMapping = (file: Uint8Array): PaletteMapping =>
  createMapping(readCutRange(file), createPalette(colourStruct.get(file).cutStops));
