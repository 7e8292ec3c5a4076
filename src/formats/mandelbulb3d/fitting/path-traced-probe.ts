import { Vector3 } from 'three/src/math/Vector3.js';
import { modulo } from '../../../math/scalars.ts';
import type { Checkpoint } from '../../../math/time-slices.ts';
import type { PathTracing } from '../../../presets/mandelbox/path-tracing.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import type { ViewProbe } from '../../../shading/cpu-probe.ts';
import { traceProbePaths } from '../../../shading/path-probe/index.ts';
import type { EnvironmentSampler } from '../../../shading/path-probe/scene.ts';
import { loadEnvironmentImage } from '../../environment/data-url.ts';
import { reduceImage } from '../../environment/radiance-image.ts';

/** So coarse that the probe's few rays find a sun. */
const ENVIRONMENT_SIZE = { width: 16, height: 8 };

async function loadEnvironment({
  image,
  intensity,
  rotation,
}: PathTracing['environment']): Promise<EnvironmentSampler> {
  const { width, height, rgb } = reduceImage(await loadEnvironmentImage(image), ENVIRONMENT_SIZE);
  return ({ x, y, z }) => {
    const turns = Math.atan2(x, -z) / (2 * Math.PI) + 0.5 + rotation / 360;
    const column = Math.floor(modulo(turns, 1) * width);
    const row = Math.min(height - 1, Math.floor((Math.atan2(Math.hypot(x, z), y) / Math.PI) * height));
    return new Vector3().fromArray(rgb, 3 * (row * width + column)).multiplyScalar(intensity);
  };
}

/** Replaces the lit colours of `probe`. */
export async function applyPathTracing(
  preset: MandelboxPreset,
  probe: ViewProbe,
  checkpoint: Checkpoint,
): Promise<ViewProbe> {
  const { environment } = preset.pathTracing;
  return traceProbePaths(preset, probe, checkpoint, environment.image ? await loadEnvironment(environment) : undefined);
}
