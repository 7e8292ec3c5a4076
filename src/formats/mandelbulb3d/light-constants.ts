// Converts the lights of a preset to the constants of Mandelbulb3D's shading.
import { Vector3 } from 'three/src/math/Vector3.js';
import type { Vec3Tuple } from '../../formulas/3d/operations.ts';
import { listAllLights, type Light } from '../../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { hexToRgb } from '../palettes/colours.ts';
import { colourStruct, effectsStruct, lightsStruct, type StoredLight } from './layout.ts';
import { exceedsImportLimit, getDiffuseGain, POINT_LIGHT_GAIN, rankLights } from './lights.ts';
import type { GlowConstants, ShadingConstants } from './shading-model.ts';
import { getSpecularExponent } from './specular.ts';
import { GLOW_SHAPES } from './visible-lights.ts';

/** The factor on lights while they are summed in gamma 2. It applies twice to a point light. */
export const GAMMA_2_LIGHT_GAIN = 1.5;

/** Converts `hex` to the space in which `file` sums lights. */
export function toColour(file: Uint8Array, hex: string, gain = 1): Vec3Tuple {
  const exponent = colourStruct.get(file).isGamma2 ? 2 : 1;
  return hexToRgb(hex).map((channel) => (channel / 255) ** exponent * gain) as [number, number, number];
}

/** The `extent` of a directional light of stored intensity 1 is this times 128 plus a third of its 8-bit red and green. */
const GLOW_EXTENT_PER_LEVEL = 8e-6;
const GLOW_BASE_LEVEL = 128;
const STAR_EXTENT_GAIN = 5;

/** The stored intensity at which a black directional light has `extent`. */
export const encodeGlowExtent = (extent: number): number => extent / (GLOW_EXTENT_PER_LEVEL * GLOW_BASE_LEVEL);

/** `unitColour` is the colour of `light` at a stored intensity of 1. */
function computeGlowConstants(
  file: Uint8Array,
  stored: StoredLight,
  light: Light,
  unitColour: Vec3Tuple,
): GlowConstants {
  const shape = stored.glowShape + GLOW_SHAPES.star * Number(stored.isStar);
  const baseLevel = light.point ? GLOW_BASE_LEVEL / POINT_LIGHT_GAIN : GLOW_BASE_LEVEL;
  const shapeGain = shape === GLOW_SHAPES.star ? STAR_EXTENT_GAIN : 1;
  const unitExtent = GLOW_EXTENT_PER_LEVEL * ((255 * (unitColour[0] + unitColour[1])) / 3 + baseLevel) * shapeGain;
  const intensity = exceedsImportLimit(file, stored, light) ? stored.intensity : light.intensity / getDiffuseGain(file);
  return {
    shape,
    isPoint: light.point !== undefined,
    extent: light.enabled && shape !== GLOW_SHAPES.none ? unitExtent * intensity : 0,
    colour: new Vector3(...unitColour).divideScalar(unitExtent).toArray(),
  };
}

export function computeLightConstants(file: Uint8Array, { lighting }: MandelboxPreset): ShadingConstants['lights'] {
  const { isGamma2, diffuseShadowing } = colourStruct.get(file);
  const { shadowsForceCosine } = effectsStruct.get(file);
  const order = rankLights(file);
  return listAllLights(lighting).map((light: Light, rank) => {
    const stored = lightsStruct[order[rank]!]!.get(file);
    const castsShadows = lighting.shadows.enabled && light.castsShadows;
    const falloff = castsShadows && shadowsForceCosine ? 'cosine' : light.falloff;
    const modeGain = isGamma2 ? GAMMA_2_LIGHT_GAIN ** (light.point ? 2 : 1) : 1;
    const intensity = light.enabled ? (light.intensity * lighting.exposure) / getDiffuseGain(file) : 0;
    const specularExponent = rank === 0 ? getSpecularExponent(lighting.surface) : 2 ** (stored.shininess + 1);
    return {
      colour: toColour(file, light.colour, intensity * modeGain),
      isWrapped: falloff === 'wrapped' || falloff === 'wrappedSquared',
      isSquared: falloff === 'squared' || falloff === 'wrappedSquared',
      specularExponent,
      roughAttenuation: (light.point?.referenceDistance ?? 1) ** 2 / specularExponent,
      occlusionWeight: castsShadows === stored.ignoresOcclusion ? 1 : diffuseShadowing / 256,
      glow: computeGlowConstants(file, stored, light, toColour(file, light.colour, modeGain)),
    };
  });
}
