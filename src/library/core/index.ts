// `fractal-studio`: presets and distances, with no React, Node or GPU.
import { computeClipHeight } from '../../camera/clip-planes.ts';
import { computeCameraDistance } from '../../camera/camera-distance.ts';
import { createCpuEstimator } from '../../formulas/3d/cpu-estimator.ts';
import { formulas3D } from '../../formulas/3d/index.ts';
import { formulas as formulaFileCompilers } from '../../formulas/3d/m3f/index.ts';
import { registerFormulas } from '../../formulas/3d/registry.ts';
import { InputError } from '../../parameters/input-error.ts';
import { isGpuOnly } from '../../presets/mandelbox/shader-code.ts';
import type { Preset } from '../../presets/preset.ts';

export { exportPreset, importPreset } from '../../formats/files.ts';
export { loadPreset, type PresetInput } from '../../camera/load-preset.ts';
export { parsePresetWithDefaultView as parsePreset } from '../../camera/default-view.ts';
export type { MandelboxPreset, MandelbrotPreset, Preset } from '../../presets/preset.ts';

// `parsePreset` is synchronous, so it cannot load a formula on demand.
registerFormulas({ ...formulas3D, ...formulaFileCompilers });

/** Returns a lower bound on the distance from a point to the shape. It is at most 0 where the point is known to be solid. */
export type DistanceFunction = (point: readonly [x: number, y: number, z: number]) => number;

/** Returns the distance estimate of a 3D preset's formulas and cutting planes, in double precision. */
export function createDistanceFunction(preset: Preset): DistanceFunction {
  if (preset.scene !== 'mandelbox')
    throw new InputError('only a 3D preset has a distance function, and this one is 2D');
  if (isGpuOnly(preset)) throw new InputError('this preset has WGSL code, which only the GPU can run');
  const estimate = createCpuEstimator(preset, computeCameraDistance(preset).iterations);
  const planes = [preset.cut.x, preset.cut.y, preset.cut.z];
  return ([x, y, z]) => {
    const { distance, isSolid } = estimate([x, y, z]);
    const heights = [x, y, z].flatMap((coordinate, axis) =>
      planes[axis] ? [computeClipHeight(planes[axis], coordinate)] : [],
    );
    return Math.max(isSolid ? 0 : distance, ...heights);
  };
}
