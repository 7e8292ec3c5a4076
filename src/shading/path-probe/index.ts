import { Vector3 } from 'three/src/math/Vector3.js';
import type { Checkpoint } from '../../math/time-slices.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { generateWithinBudget, type ViewProbe } from '../cpu-probe.ts';
import { toCpuVector, toDisplayColour } from '../cpu-shading.ts';
import { PathScene, type EnvironmentSampler } from './scene.ts';
import { applyToneCurve } from './tone-curves.ts';
import { CpuPathTracer } from './tracer.ts';

/** A path takes many more rays than lit shading does. */
const BUDGET_FACTOR = 8;

/** Returns `probe` with the colours of path tracing, for as many of its samples as a fixed amount of work allows. */
export async function traceProbePaths(
  preset: MandelboxPreset,
  probe: ViewProbe,
  checkpoint: Checkpoint,
  environment?: EnvironmentSampler,
): Promise<ViewProbe> {
  const { samples, marcher, meanDepth } = probe;
  const tracer = new CpuPathTracer(preset, new PathScene(preset, marcher, meanDepth, environment), meanDepth);
  const traceSample = (index: number): Vector3 => tracer.computeRadiance(samples[index]!.segments[0]!.ray);
  const radiances = await generateWithinBudget(marcher, checkpoint, samples.length, traceSample, BUDGET_FACTOR);
  const { bloom, toneMapping } = preset.pathTracing;
  const { exposure, gamma } = preset.lighting;
  // The frame's mean stands in for the bloom.
  const glow = radiances.reduce((sum, radiance) => sum.add(radiance), new Vector3()).divideScalar(radiances.length);
  return {
    ...probe,
    samples: radiances.map((radiance, index) => {
      const mapped = applyToneCurve(radiance.lerp(glow, bloom).multiplyScalar(exposure), toneMapping, gamma);
      return { ...samples[index]!, colour: toDisplayColour(toCpuVector(mapped)) };
    }),
  };
}
