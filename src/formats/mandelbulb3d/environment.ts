// Background, ambient light, occlusion, gamma and glow.
import { clamp } from 'es-toolkit';
import { formatHex, interpolate } from 'culori';
import type { Lighting } from '../../presets/mandelbox/lighting.ts';
import { roundSignificant } from '../../math/scalars.ts';
import { readFog } from './fog.ts';
import { backgroundStruct, effectsStruct, colourStruct } from './layout.ts';
import { toDisplayGain } from './lights.ts';

// The slider values that correspond to 1 (`UNIT_`) or 0 (`NO_`) in a preset.
const UNIT_AMBIENT = 90;
const UNIT_OCCLUSION = { studio: 35, mandelbulb3d: 53 };
const UNIT_GAMMA = 32;
const NO_GLOW = 53;
const UNIT_GLOW = 40;

const mixColours = (a: string, b: string): string => formatHex(interpolate([a, b])(0.5));

export function readEnvironment(file: Uint8Array): { [Part in keyof Lighting]?: Partial<Lighting[Part]> } {
  const {
    backgroundTop,
    backgroundBottom,
    ambientTop,
    ambientBottom,
    ambientGain,
    stepFog,
    glowColour,
    occlusionGain,
    gamma,
  } = colourStruct.get(file);
  const { castsShadows, hasOcclusion } = effectsStruct.get(file);
  return {
    model: 'mandelbulb3d',
    gamma: roundSignificant(2 ** (gamma / UNIT_GAMMA - 1), 4),
    sky: {
      zenith: backgroundTop,
      horizon: mixColours(backgroundTop, backgroundBottom),
      ground: backgroundBottom,
      followsCamera: true,
      ambient: { enabled: true, top: ambientTop, bottom: ambientBottom },
      intensity: roundSignificant(ambientGain / UNIT_AMBIENT, 4),
    },
    shadows: { enabled: castsShadows },
    occlusion: { enabled: hasOcclusion, strength: roundSignificant(occlusionGain / UNIT_OCCLUSION.mandelbulb3d, 3) },
    fog: readFog(file),
    glow:
      stepFog > NO_GLOW
        ? { enabled: true, colour: glowColour, strength: Math.min(100, (stepFog - NO_GLOW) / UNIT_GLOW) }
        : {},
  };
}

export function getBackgroundColours({ zenith, horizon, ground, followsCamera }: Lighting['sky']): {
  top: string;
  bottom: string;
} {
  // A world-fixed sky rarely spans zenith to nadir in one frame.
  const getEdgeColour = (pole: string): string => (followsCamera ? pole : mixColours(pole, horizon));
  return { top: getEdgeColour(zenith), bottom: getEdgeColour(ground) };
}

export function writeBackground(file: Uint8Array, sky: Lighting['sky']): void {
  const { top, bottom } = getBackgroundColours(sky);
  colourStruct.set(file, { backgroundTop: top, backgroundBottom: bottom });
  backgroundStruct.set(file, { fileName: '' });
}

export function writeGamma(file: Uint8Array, { gamma }: Lighting): void {
  colourStruct.set(file, { gamma: clamp(Math.round(UNIT_GAMMA * (1 + Math.log2(gamma))), 0, 63) });
}

export function getAmbientLight(lighting: Lighting): { top: string; bottom: string; gain: number } {
  const { sky } = lighting;
  const { ambient } = sky;
  return {
    top: ambient.enabled ? ambient.top : mixColours(sky.zenith, sky.horizon),
    bottom: ambient.enabled ? ambient.bottom : sky.ground,
    // The ambient light from the studio's sky is twice the sky's colour.
    gain: toDisplayGain(lighting, sky.intensity * (ambient.enabled ? 1 : 2)),
  };
}

export function writeAmbient(file: Uint8Array, lighting: Lighting): void {
  const { top, bottom, gain } = getAmbientLight(lighting);
  const ambientGain = Math.min(270, Math.round(UNIT_AMBIENT * gain));
  colourStruct.set(file, { ambientTop: top, ambientBottom: bottom, ambientGain });
}

export function writeOcclusion(file: Uint8Array, { model, occlusion: { enabled, strength } }: Lighting): void {
  effectsStruct.set(file, { hasOcclusion: enabled });
  colourStruct.set(file, { occlusionGain: Math.min(255, Math.round(UNIT_OCCLUSION[model] * strength)) });
}

/** The dynamic fog slider, less `NO_GLOW`. A preset cannot hold a negative value, so that is the file's own. */
export const getDynamicFogLevel = (file: Uint8Array, { enabled, strength }: Lighting['glow']): number =>
  enabled ? UNIT_GLOW * strength : Math.min(0, colourStruct.get(file).stepFog - NO_GLOW);

export function writeGlow(file: Uint8Array, { enabled, strength, colour }: Lighting['glow']): void {
  const stepFog = enabled ? clamp(Math.round(NO_GLOW + UNIT_GLOW * strength), NO_GLOW, 159) : NO_GLOW;
  const keepsColours = colour === colourStruct.get(file).glowColour;
  colourStruct.set(file, { stepFog, ...(!keepsColours && { glowColour: colour, glowColour2: colour }) });
}
