import { getDefault } from '../../parameters/declare.ts';
import { samplesParameter } from '../image.ts';
import type { MandelboxPreset } from '../preset.ts';

const PATH_TRACING_SAMPLES = 128;

const getDefaultSamples = (shading: MandelboxPreset['shading']): number =>
  shading === 'path-traced' ? PATH_TRACING_SAMPLES : getDefault(samplesParameter);

/** Sets `shading`. A sample count that is the default for the previous shading becomes that for the new one. */
export function withShading(preset: MandelboxPreset, shading: MandelboxPreset['shading']): MandelboxPreset {
  const hasDefaultSamples = preset.samples === getDefaultSamples(preset.shading);
  return { ...preset, shading, samples: hasDefaultSamples ? getDefaultSamples(shading) : preset.samples };
}
