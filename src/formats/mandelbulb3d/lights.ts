import { clamp, sum } from 'es-toolkit';
import { Vector3 } from 'three/src/math/Vector3.js';
import {
  DISPLAY_GAMMA,
  getLightDirection,
  LIGHT_NAMES,
  listAllLights,
  MAX_LIGHT_COORDINATE,
  MIN_REFERENCE_DISTANCE,
  type Light,
  type Lighting,
} from '../../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { toDegrees, roundSignificant } from '../../math/scalars.ts';
import { hexToRgb } from '../palettes/colours.ts';
import type { Float3 } from './binary-struct.ts';
import { effectsStruct, lightsStruct, colourStruct, cameraStruct, type StoredLight } from './layout.ts';
import { getUnitLength } from './unit-length.ts';

const FALLOFFS: Light['falloff'][] = ['cosine', 'squared', 'wrapped', 'wrappedSquared'];

/** Compensates for the excess brightness of lights that are summed in display space. */
const OVERLAP_FACTOR = 1.4;

/** The intensity of every imported point light. Its `referenceDistance` carries its power. */
const POINT_LIGHT_INTENSITY = 0.8;

/** A point light of stored intensity 1 has this intensity at a distance of 1. */
export const POINT_LIGHT_GAIN = 1.3;

/** The largest intensity that a preset accepts. */
const MAX_IMPORTED_INTENSITY = 100;

/** Whether `light` is `stored` with its intensity limited, as for a black visible light, whose size that sets. */
export const exceedsImportLimit = (file: Uint8Array, stored: StoredLight, { intensity, point }: Light): boolean =>
  !point && intensity === MAX_IMPORTED_INTENSITY && getDiffuseGain(file) * stored.intensity > MAX_IMPORTED_INTENSITY;

/** Converts `intensity` to Mandelbulb3D's scale, on which lights are summed in display space. */
export const toDisplayGain = ({ model, exposure }: Lighting, intensity: number): number =>
  model === 'mandelbulb3d' ? intensity * exposure : ((intensity * exposure) / OVERLAP_FACTOR) ** (1 / DISPLAY_GAMMA);

/** Presets have no diffuse gain, so it is multiplied into each light's intensity. */
export const getDiffuseGain = (file: Uint8Array): number => Math.max(1, colourStruct.get(file).diffuseGain) / 50;

/** Returns the light indices by decreasing brightness. That is the order of `LIGHT_NAMES`. */
export function rankLights(file: Uint8Array): number[] {
  const strengths = lightsStruct.map((light) => {
    const { isOff, isMap, isPositional, intensity, colour } = light.get(file);
    const brightness = sum(hexToRgb(colour));
    return isOff || isMap ? -1 : brightness * (isPositional ? POINT_LIGHT_INTENSITY / 2 : intensity);
  });
  return lightsStruct.map((_, index) => index).toSorted((a, b) => strengths[b]! - strengths[a]!);
}

/**
 * Returns the unit vector to the light: in camera space (x right, y up, z back) if it follows the camera, otherwise in
 * world space.
 */
function computeLightDirection(file: Uint8Array, { isPositional, isFixedToObject, coordinates }: StoredLight): Vector3 {
  if (isPositional) return new Vector3(...coordinates).sub(new Vector3(...cameraStruct.get(file).mid)).normalize();
  const [a, b] = coordinates as [number, number];
  const sign = isFixedToObject ? -1 : 1;
  return new Vector3(-Math.sin(a), sign * Math.sin(b), sign * Math.cos(a) * Math.cos(b)).normalize();
}

function readPoint({ coordinates, intensity }: StoredLight): Light['point'] {
  const distance = Math.sqrt((POINT_LIGHT_GAIN * Math.max(0, intensity)) / POINT_LIGHT_INTENSITY);
  return {
    position: coordinates.map((value) => clamp(value || 0, -MAX_LIGHT_COORDINATE, MAX_LIGHT_COORDINATE)) as Float3,
    referenceDistance: clamp(roundSignificant(distance), MIN_REFERENCE_DISTANCE, MAX_LIGHT_COORDINATE),
  };
}

function readLight(file: Uint8Array, index: number, rank: number): Light {
  const { castsShadows, shadowLights } = effectsStruct.get(file);
  const stored = lightsStruct[index]!.get(file);
  const { x, y, z } = computeLightDirection(file, stored);
  return {
    enabled: !stored.isOff && !stored.isMap,
    azimuth: roundSignificant(toDegrees(Math.atan2(x, z)) || 0, 4),
    elevation: roundSignificant(toDegrees(Math.atan2(y, Math.hypot(x, z))) || 0, 4),
    followsCamera: !stored.isPositional && !stored.isFixedToObject,
    colour: stored.colour,
    intensity: clamp(
      roundSignificant(getDiffuseGain(file) * (stored.isPositional ? POINT_LIGHT_INTENSITY : stored.intensity)),
      0,
      MAX_IMPORTED_INTENSITY,
    ),
    falloff: FALLOFFS[stored.falloff]!,
    castsShadows: castsShadows ? (shadowLights & (1 << index)) !== 0 : rank === 0,
    size: 'auto',
    point: stored.isPositional ? readPoint(stored) : undefined,
  };
}

/** Omits unused lights, except `light3`, whose presence marks a complete import (`hasIncompleteLights`). */
export function readLights(file: Uint8Array): Pick<Lighting, (typeof LIGHT_NAMES)[number]> {
  const entries = rankLights(file).map((index, rank) => [LIGHT_NAMES[rank]!, readLight(file, index, rank)] as const);
  return Object.fromEntries(entries.filter(([, { enabled }], rank) => enabled || rank < 3)) as unknown as Lighting;
}

/** The inverse of `computeLightDirection`, for a directional light. */
function encodeLightDirection(light: Light): number[] {
  const sign = light.followsCamera ? 1 : -1;
  const { x, y, z } = getLightDirection(light).multiply(new Vector3(1, sign, sign));
  // The angles a and b encode the vector (−sin a, sin b, cos a·cos b), which has this length.
  const length = Math.sqrt(2 / (1 + Math.sqrt(Math.max(0, 1 - (2 * x * y) ** 2))));
  const [a, b] = [-x, y].map((component) => Math.asin(clamp(length * component, -1, 1))) as [number, number];
  return [z < 0 ? Math.PI - a : a, b, 0];
}

export function writeLight(file: Uint8Array, index: number, light: Light | undefined, preset: MandelboxPreset): void {
  const stored = lightsStruct[index]!.get(file);
  // A light map is imported as a disabled light.
  if (stored.isMap && !light?.enabled) return;
  if (!light) return lightsStruct[index]!.set(file, { isOff: true });
  const { point } = light;
  const unit = getUnitLength(preset);
  const power = point ? (point.referenceDistance / unit) ** 2 / POINT_LIGHT_GAIN : 1;
  lightsStruct[index]!.set(file, {
    isOff: !light.enabled,
    isMap: false,
    isPositional: point !== undefined,
    isFixedToObject: !point && !light.followsCamera,
    colour: light.colour,
    intensity: exceedsImportLimit(file, stored, light)
      ? stored.intensity
      : (power * toDisplayGain(preset.lighting, light.intensity)) / getDiffuseGain(file),
    falloff: FALLOFFS.indexOf(light.falloff),
    coordinates:
      point?.position.map((value, axis) => (value + Number(point.origin?.[axis] ?? 0)) / unit) ??
      encodeLightDirection(light),
  });
}

export function writeShadows(file: Uint8Array, lighting: Lighting, lightOrder: number[]): void {
  const { enabled } = lighting.shadows;
  const flags = listAllLights(lighting).map(({ castsShadows }, rank) => Number(castsShadows) << lightOrder[rank]!);
  effectsStruct.set(file, { castsShadows: enabled, shadowLights: enabled ? sum(flags) : 0 });
}
