import { pick } from 'es-toolkit';
import { createPreset, type MandelboxPreset } from '../preset.ts';
import { LIGHT_NAMES } from './lighting.ts';
import { withShading } from './shading-change.ts';

/** Titles, by the name that a lighting preset and its thumbnail have in `public/lighting`. */
export const lightingPresetTitles = {
  clay: 'Clay',
  porcelain: 'Porcelain',
  gold: 'Gold',
  chrome: 'Chrome',
  daylight: 'Daylight',
  dusk: 'Dusk',
  mist: 'Mist',
  lantern: 'Lantern',
};

/**
 * Path-traces the view of `preset` with `parameters`, the contents of a lighting preset. The lens, the ground and the
 * placed lamps stay, and so do the colours if `parameters` has no palette.
 */
export function applyLightingPreset(preset: MandelboxPreset, parameters: object): MandelboxPreset {
  const { palette, lighting, pathTracing } = createPreset('mandelbox', parameters);
  const hasPalette = 'palette' in parameters;
  const colouring = pick(preset.lighting.surface, ['orbitTrap', 'source', 'density', 'repeats', 'offset']);
  // The point lights of a Mandelbulb3D file are not placed lamps, and their intensities have another scale.
  const lampNames = LIGHT_NAMES.slice(2).filter(
    (name) => preset.lighting.model !== 'mandelbulb3d' && preset.lighting[name]?.point,
  );
  return {
    ...withShading(preset, 'path-traced'),
    palette: hasPalette ? palette : preset.palette,
    lighting: {
      ...lighting,
      ...pick(preset.lighting, lampNames),
      surface: { ...lighting.surface, ...(!hasPalette && colouring) },
      depthOfField: preset.lighting.depthOfField,
    },
    pathTracing: {
      ...pathTracing,
      ground: preset.pathTracing.ground,
      // A cavity inside the solid needs the much shorter automatic range.
      range: preset.marching.side === 'outside' ? pathTracing.range : 'auto',
    },
  };
}
