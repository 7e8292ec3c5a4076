// Mandelbulb3D stores a specular colour per palette stop. The studio computes level · mix(white, diffuse, metal).
import { clamp, mean } from 'es-toolkit';
import type { Lighting } from '../../presets/mandelbox/lighting.ts';
import { roundSignificant } from '../../math/scalars.ts';
import { hexToRgb, rgbToHex } from '../palettes/colours.ts';
import { lightsStruct, colourStruct } from './layout.ts';
import { getDiffuseGain } from './lights.ts';

type SpecularSettings = Pick<Lighting['surface'], 'gloss' | 'shininess' | 'metal'>;

export const UNIT_GAIN = 50;
const MAX_GAIN = 350;

/** Replaces a level of 0 (black specular colours), so that `gloss` still has an effect. */
const DEFAULT_LEVEL = 96 / 255;

/** Mandelbulb3D's minimum Phong exponent is 2. The equivalent Blinn-Phong exponent is four times that. */
const MIN_SHININESS = 4 * 2;

/** Fits the stops' specular channels to their diffuse channels by linear least squares. */
export function fitSpecular(file: Uint8Array): { level: number; metal: number } {
  const { stops } = colourStruct.get(file);
  const [x, y] = (['diffuse', 'specular'] as const).map((part) =>
    stops.flatMap((stop) => hexToRgb(stop[part])).map((channel) => channel / 255),
  ) as [number[], number[]];
  const [meanX, meanY] = [mean(x), mean(y)];
  const computeCovariance = (other: number[]): number => mean(x.map((value, index) => (value - meanX) * other[index]!));
  const slope = clamp(computeCovariance(y) / computeCovariance(x) || 0, 0, meanY / meanX || 0);
  const level = meanY + slope * (1 - meanX);
  return { level, metal: clamp(slope / level || 0, 0, 1) };
}

export const computeSpecularColour = (diffuse: string, metal: number, level: number): string =>
  rgbToHex(
    hexToRgb(diffuse).map((channel) =>
      Math.round(Math.min(255, (level || DEFAULT_LEVEL) * (255 + metal * (channel - 255)))),
    ),
  );

export const readMetal = (file: Uint8Array): number => roundSignificant(fitSpecular(file).metal, 2);

export function readSpecular(file: Uint8Array, sunIndex: number): SpecularSettings {
  const gloss = (fitSpecular(file).level * colourStruct.get(file).specularGain) / UNIT_GAIN / getDiffuseGain(file);
  const shininess = MIN_SHININESS * 2 ** lightsStruct[sunIndex]!.get(file).shininess;
  return { gloss: Math.min(100, roundSignificant(gloss, 4)), shininess, metal: readMetal(file) };
}

/** The specular colour of a white stop. */
export const getSpecularLevel = (file: Uint8Array): number => fitSpecular(file).level || DEFAULT_LEVEL;

export const getSpecularGain = (file: Uint8Array, { gloss }: SpecularSettings): number =>
  (gloss * getDiffuseGain(file)) / getSpecularLevel(file);

/** The Phong exponent of the sun. */
export const getSpecularExponent = ({ shininess }: SpecularSettings): number =>
  2 * Math.max(1, shininess / MIN_SHININESS);

export function writeSpecular(file: Uint8Array, settings: SpecularSettings, sunIndex: number): void {
  colourStruct.set(file, { specularGain: Math.min(MAX_GAIN, Math.round(UNIT_GAIN * getSpecularGain(file, settings))) });
  lightsStruct[sunIndex]!.set(file, {
    shininess: Math.min(7, Math.round(Math.log2(getSpecularExponent(settings))) - 1),
  });
}
