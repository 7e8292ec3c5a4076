import { memoize } from 'es-toolkit';
import { getSampleFraction, type Exposure } from '../../animation/shutter.ts';
import { resolveView3D, type ResolvedView3D } from '../../camera/resolved-view.ts';
import { getPathFeatures } from '../../materials/mandelbox/integrators/features.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { getProgramKey } from './shader-cache.ts';

/** The samples of one image must be equal in this. */
const getShaderKey = ({ preset, deep, isDeep }: ResolvedView3D): string =>
  JSON.stringify([
    getProgramKey({ preset, isDeep }),
    deep !== undefined,
    preset.shading === 'path-traced' && getPathFeatures(preset),
  ]);

/** Returns each sample's view during `exposure`. A time that needs another shader is replaced by `frameView`. */
export function createSampleViews(
  frameView: ResolvedView3D,
  exposure: Exposure,
  sampleCount: number,
): (sampleIndex: number) => ResolvedView3D {
  const { frame, isDeep, unit } = frameView;
  const shaderKey = getShaderKey(frameView);
  const getView = memoize((fraction: number) => {
    const view = { ...resolveView3D(exposure(fraction) as MandelboxPreset, frame), isDeep, unit };
    return getShaderKey(view) === shaderKey ? view : frameView;
  });
  return (sampleIndex) => getView(getSampleFraction(sampleIndex, sampleCount));
}
