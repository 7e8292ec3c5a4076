import type { RadianceImage } from '../../../formats/environment/radiance-image.ts';
import { getSingleMandelbox } from '../../../formulas/3d/shape.ts';
import { getLightLayout, type LightLayout } from '../../../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';

/** The parts of the path tracer that a preset uses. Only these are compiled. */
export interface PathFeatures {
  lights: LightLayout[];
  hasSpecular: boolean;
  hasEmission: boolean;
  hasEnvironmentImage: boolean;
  hasGround: boolean;
  hasLightShafts: boolean;
  hasInterior: boolean;
  /** Whether a ray can end inside the solid. A single Mandelbox's estimate is a lower bound. */
  canOvershoot: boolean;
}

export function getPathFeatures(preset: MandelboxPreset): PathFeatures {
  const { lighting, pathTracing, marching, distanceFunction } = preset;
  return {
    lights: getLightLayout(lighting).filter(({ name }) => lighting[name]!.enabled),
    hasSpecular: lighting.surface.gloss > 0 || lighting.surface.metal > 0,
    hasEmission: pathTracing.emission.enabled,
    hasEnvironmentImage: pathTracing.environment.image !== '',
    hasGround: pathTracing.ground.enabled,
    hasLightShafts: lighting.fog.enabled && pathTracing.lightShafts > 0,
    hasInterior: marching.side !== 'outside',
    canOvershoot: distanceFunction !== undefined || !getSingleMandelbox(preset),
  };
}

/** The decoders load only for a preset with an environment image. */
export async function loadPresetEnvironment({ pathTracing }: MandelboxPreset): Promise<RadianceImage | undefined> {
  const { image } = pathTracing.environment;
  return image ? (await import('../../../formats/environment/data-url.ts')).loadEnvironmentImage(image) : undefined;
}
