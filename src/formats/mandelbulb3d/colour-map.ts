// Mandelbulb3D's colour map: an image that replaces the palette's diffuse colour. In any number system.
import { isEqual } from 'es-toolkit';
import type { MapSampler } from '../../formulas/3d/formula.ts';
import { getMapImage } from '../../formulas/3d/maps/map-images.ts';
import type { BoundConstants, Operations, Real, Vec3Tuple, Vector } from '../../formulas/3d/operations.ts';
import type { Matrix } from '../../formulas/3d/rotation.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { mixVectors, raiseVector } from '../../shading/arithmetic.ts';
import { bits, flag, int32, struct, uint8 } from './binary-struct.ts';
import { readPalette } from './colours.ts';
import { colourStruct } from './layout.ts';
import { computeMeanColour, createMapRotation } from './map-filters.ts';
import { MAX_INDEX } from './shading-model.ts';

const colourMapStruct = struct({
  projection: bits(uint8(556), 0, 2),
  scaleExponent: uint8(580),
  /** Two offsets and a rotation for `indices`, and three rotations for `normal`, in 256ths of the period. */
  sliderX: bits(int32(456), 12, 8),
  sliderY: bits(int32(456), 20, 8),
  sliderZ: bits(int32(460), 20, 8),
  keepsPaletteHue: flag(uint8(439), 2),
});

/** What selects the texel: the two colour indices, the normal, or the position in one of two ways. */
const PROJECTIONS = { indices: 0, normal: 1, sineOfPosition: 2, triplanar: 3 };

/** The number that the image has in the sampler's atlas. */
export const COLOUR_MAP_NUMBER = 0;

export type ColourMapConstants = {
  /** An export drops the map once the palette is edited, and so does the render. */
  isEnabled: boolean;
  projection: number;
  scale: number;
  offset: Vec3Tuple;
  indexRotation: { cos: number; sin: number };
  normalRotation: Matrix;
  meanColour: Vec3Tuple;
  keepsPaletteHue: boolean;
  /** The power of the display values in which luminance is compared. */
  exponent: number;
};

export interface ColourMapSample {
  /** In the file's unit. */
  position: Vector;
  normal: Vector;
  roughness: Real;
  paletteColour: Vector;
  /** Called only for the projection that needs it. */
  computeIndices(): { iteration: Real; trap: Real };
}

/** The number of the map's file in M3Maps, or 0 for none. */
export function readColourMapNumber(file: Uint8Array): number {
  const { diffuseMap, diffuseMapHighByte } = colourStruct.get(file);
  return diffuseMap + 256 * diffuseMapHighByte;
}

export function computeColourMapConstants(file: Uint8Array, { palette, maps }: MandelboxPreset): ColourMapConstants {
  const { projection, scaleExponent, sliderX, sliderY, sliderZ, keepsPaletteHue } = colourMapStruct.get(file);
  const [x, y, z] = [sliderX / 256, sliderY / 256, sliderZ / 256];
  const indexAngle = 2 * Math.PI * (z - 0.5);
  return {
    isEnabled: readColourMapNumber(file) !== 0 && isEqual(palette.stops, readPalette(file).stops),
    projection,
    scale: (projection === PROJECTIONS.indices ? 1.05 : 1.2) ** (scaleExponent - 30),
    offset: [1 + x, 1 + y, 0],
    indexRotation: { cos: Math.cos(indexAngle), sin: Math.sin(indexAngle) },
    normalRotation: createMapRotation([sliderX, sliderY, sliderZ]),
    meanColour: computeMeanColour(getMapImage(maps!.colour)),
    keepsPaletteHue,
    exponent: colourStruct.get(file).isGamma2 ? 2 : 1,
  };
}

type Constants = BoundConstants<ColourMapConstants>;

function sampleColourMap(
  operations: Operations,
  constants: Constants,
  maps: MapSampler,
  sample: ColourMapSample,
): Vector {
  const { real, vector, sin, variable, when } = operations;
  const { projection, scale, offset, indexRotation, normalRotation } = constants;
  const { normal } = sample;
  const sampleFlat = (u: Real, v: Real): Vector =>
    maps.sampleFlat(real(COLOUR_MAP_NUMBER), vector(u, v, 0).add(offset));
  const { x, y, z } = sample.position.mul(scale);
  const weights = normal.abs().div(normal.abs().dot(vector(1, 1, 1)));
  const colour = variable(vector(0, 0, 0));

  when(projection.equal(PROJECTIONS.normal), () => {
    const direction = vector(normalRotation.x.dot(normal), normalRotation.z.dot(normal), normalRotation.y.dot(normal));
    colour.set(maps.sampleSphere(real(COLOUR_MAP_NUMBER), direction));
  });
  when(projection.equal(PROJECTIONS.sineOfPosition), () => {
    const [u, v] = [vector(sin(y), sin(x), sin(x)), vector(sin(z), sin(z), sin(y))];
    colour.set(sampleFlat(u.dot(weights), v.dot(weights)));
  });
  when(projection.equal(PROJECTIONS.triplanar), () => {
    colour.set(
      sampleFlat(y, z).mul(weights.x).add(sampleFlat(x, z).mul(weights.y)).add(sampleFlat(x, y).mul(weights.z)),
    );
  });
  colour.set(mixVectors(colour.get(), constants.meanColour, sample.roughness));
  when(projection.equal(PROJECTIONS.indices), () => {
    const { iteration, trap } = sample.computeIndices();
    const centred = vector(trap, iteration, 0).div(MAX_INDEX).sub(0.5);
    const { cos, sin: sine } = indexRotation;
    const rotated = vector(centred.dot(vector(cos, sine, 0)), centred.dot(vector(sine.negate(), cos, 0)), 0);
    colour.set(maps.sampleFlat(real(COLOUR_MAP_NUMBER), rotated.add(offset).mul(scale)));
  });
  return colour.get();
}

/** The diffuse colour, in display values. */
export function applyColourMap(
  operations: Operations,
  constants: Constants,
  maps: MapSampler,
  sample: ColourMapSample,
): Vector {
  const { real, vector, select, pow } = operations;
  const { isEnabled, keepsPaletteHue, exponent } = constants;
  const { paletteColour } = sample;
  const mapColour = sampleColourMap(operations, constants, maps, sample);
  const getLuminance = (colour: Vector): Real => raiseVector(operations, colour, exponent).dot(vector(0.3, 0.59, 0.11));
  const gain = pow(getLuminance(mapColour).div(getLuminance(paletteColour).add(0.01)), real(1).div(exponent));
  return select(isEnabled, select(keepsPaletteHue, paletteColour.mul(gain), mapColour), paletteColour);
}
