// Determines which parameters have no effect because path tracing is on, or because it is off.
import { LIGHT_NAMES } from '../../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';

const listLightPaths = (name: string): string[] => LIGHT_NAMES.map((light) => `lighting.${light}.${name}`);

const PATH_TRACING_PATHS = ['pathTracing', 'lighting.surface.roughness', ...listLightPaths('size')];
const LIT_PATHS = [
  ...['model', 'reflections', 'occlusion', 'glow', 'fog.squared'].map((name) => `lighting.${name}`),
  ...listLightPaths('castsShadows'),
  ...listLightPaths('falloff'),
];

const assignReason = (paths: string[], reason: string): Record<string, string> =>
  Object.fromEntries(paths.map((path) => [path, reason]));

/** By dotted path. `webGpuReason` is set if there is no WebGPU. */
export function getPathTracingReasons(
  { shading, lighting, pathTracing }: MandelboxPreset,
  webGpuReason: string | false,
): Record<string, string> {
  if (webGpuReason) return assignReason([...PATH_TRACING_PATHS, 'lighting.reflections'], webGpuReason);
  if (shading !== 'path-traced') return assignReason(PATH_TRACING_PATHS, 'Shading is not Path traced.');
  const imagePaths = ['intensity', 'rotation', 'isVisible'].map((name) => `pathTracing.environment.${name}`);
  return {
    ...assignReason(LIT_PATHS, 'Path tracing does not use it.'),
    ...(!lighting.fog.enabled && assignReason(['pathTracing.lightShafts'], 'Fog is off.')),
    ...(!pathTracing.environment.image && assignReason(imagePaths, 'Open an image first.')),
  };
}
