import { clamp } from 'es-toolkit';
import { AUTOMATIC_LIMIT } from '../../materials/webgl/direct-iteration.ts';
import { getDefault } from '../../parameters/declare.ts';
import type { NumberParameter } from '../../parameters/parameter.ts';
import { computeFarDistance, computeCameraDistance } from '../../camera/camera-distance.ts';
import type { Path } from '../../parameters/paths.ts';
import { hasWebGpu, useCanvasStore } from '../../state/canvas.ts';
import { getScenePreset } from '../../state/store.ts';

/** By dotted path. The automatic focus distance is known only to the GPU. */
const automaticValueGetters: Record<string, () => number | undefined> = {
  maxIterations: () => (hasWebGpu() ? useCanvasStore.getState().status.iterationLimit : AUTOMATIC_LIMIT),
  iterations: () => computeCameraDistance(getScenePreset('mandelbox')).iterations,
  'camera.far': () => computeFarDistance(getScenePreset('mandelbox')),
};

/** The number that `"auto"` currently resolves to, so that switching it off leaves the image unchanged. */
export function getAutomaticValue(path: Path, parameter: NumberParameter): number {
  return clamp(automaticValueGetters[path.join('.')]?.() ?? getDefault(parameter), parameter.min, parameter.max);
}
