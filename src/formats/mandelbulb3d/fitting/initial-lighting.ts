// The lights, effects and far plane that the fit starts from.
import {
  FOG_DEPTHS,
  FOG_EXPONENT,
  hasReflections,
  LIGHT_NAMES,
  listAllLights,
  type Light,
  type Lighting,
} from '../../../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import { readFog } from '../fog.ts';
import { toDisplayGain } from '../lights.ts';
import { computeFarDistance } from '../../../camera/camera-distance.ts';
import type { ViewProbe } from '../../../shading/cpu-probe.ts';
import { getSingleMandelbox } from '../../../formulas/3d/shape.ts';

/** At this many mean depths, the studio's fog of density 1 transmits 1/256 of the light. */
const OPAQUE_FOG_DEPTHS = FOG_DEPTHS * 8 ** (1 / FOG_EXPONENT);
const FAR_MARGIN = 2;

/**
 * The preset's enabled lights, then dark ones for the fit to raise. Mandelbulb3D sums display values, in which the
 * studio's falloff is much flatter than a cosine, so those have a wrapped falloff.
 */
export function listCandidateLights({ shading, lighting }: MandelboxPreset): Light[] {
  const extraLight: Light = { ...lighting.sun, enabled: true, intensity: 0, castsShadows: false, falloff: 'wrapped' };
  const cameraLight = {
    ...extraLight,
    azimuth: 0,
    elevation: 0,
    followsCamera: true,
    point: undefined,
    colour: '#ffffff',
  };
  if (shading === 'headlight')
    return [
      { ...cameraLight, falloff: 'cosine', intensity: 0.5 },
      { ...cameraLight, intensity: 0.5 },
    ];
  const ownLights = listAllLights(lighting)
    .filter(({ enabled, intensity }) => enabled && intensity > 0)
    .map((light) => ({ ...light, intensity: toDisplayGain(lighting, light.intensity) }));
  const sideLights = [-90, 90].map((azimuth): Light => ({ ...cameraLight, azimuth, falloff: 'wrappedSquared' }));
  return [...ownLights, ...(lighting.sun.enabled ? [extraLight] : []), cameraLight, ...sideLights];
}

export function withLights(lighting: Lighting, lights: Light[]): Lighting {
  const disabledLight = { ...lighting.sun, enabled: false, castsShadows: false };
  return {
    ...lighting,
    ...Object.fromEntries(LIGHT_NAMES.map((name, index) => [name, lights[index] ?? disabledLight])),
  };
}

/** The starting point of the fit, in Mandelbulb3D's model. `file` holds the direct conversion of the preset. */
export function createInitialLighting(
  file: Uint8Array,
  preset: MandelboxPreset,
  lights: Light[],
  hasHorizon: boolean,
): Lighting {
  const { lighting, marching } = preset;
  const isLit = preset.shading !== 'headlight';
  const { shadows, occlusion, fog, glow, surface } = lighting;
  return withLights(
    {
      ...lighting,
      model: 'mandelbulb3d',
      exposure: 1,
      gamma: 1,
      surface: isLit ? surface : { ...surface, gloss: 0 },
      reflections: { ...lighting.reflections, enabled: hasReflections(preset) },
      shadows: { ...shadows, enabled: isLit && shadows.enabled },
      occlusion: { ...occlusion, enabled: isLit && occlusion.enabled },
      fog: {
        // The fog sets how dark the sky is far from the horizon.
        enabled: hasHorizon || (isLit && fog.enabled),
        density: readFog(file).density,
        squared: lighting.model === 'studio' || fog.squared,
      },
      // Inside the solid, the step count that drives the dynamic fog measures only the ray's length.
      glow: { ...glow, enabled: isLit && glow.enabled && marching.side === 'outside', strength: 1 },
    },
    lights,
  );
}

/**
 * Mandelbulb3D's fog thickens towards the far plane, so a close view with a distant one can have no fog. This moves an
 * automatic far plane to where the studio's fog is opaque, but keeps it well beyond every probed hit. That of a single
 * Mandelbox stays, because it is a true bound and not a default.
 */
export function chooseFarDistance(preset: MandelboxPreset, { samples, meanDepth }: ViewProbe): number {
  const { enabled, density } = preset.lighting.fog;
  const far = computeFarDistance(preset);
  if (preset.camera.far !== 'auto' || getSingleMandelbox(preset) || preset.shading === 'headlight' || !enabled)
    return far;
  const hitDepths = samples
    .map(({ segments }) => segments[0]!.ray)
    .filter(({ isHit }) => isHit)
    .map(({ depth }) => depth);
  if (!hitDepths.some((depth) => depth > 0)) return far;
  return Math.min(far, Math.max((OPAQUE_FOG_DEPTHS * meanDepth) / density, FAR_MARGIN * Math.max(...hitDepths)));
}
