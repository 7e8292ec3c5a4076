import { frameIfInvisible } from '../../camera/default-view.ts';
import { levelCamera } from '../../camera/pose.ts';
import { getUpAxis, readImportedView } from '../../formats/mandelbulb3d/imported-view.ts';
import { getSingleMandelbox } from '../../formulas/3d/shape.ts';
import { getDefault } from '../../parameters/declare.ts';
import { marchingParameter, type Marching } from '../../presets/mandelbox/marching.ts';
import { HYBRID_STEP_SIZE, resetCamera } from '../../presets/mandelbox/slots.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';

/** Restores the step size and both epsilons to those of the imported file, or else to the shape's defaults. */
export function resetMarching(preset: MandelboxPreset): Marching {
  const { stepSize, hitEpsilon, normalEpsilon } = {
    ...getDefault(marchingParameter),
    ...(!getSingleMandelbox(preset) && { stepSize: HYBRID_STEP_SIZE }),
    ...readImportedView(preset)?.marching,
  };
  return { ...preset.marching, stepSize, hitEpsilon, normalEpsilon };
}

/**
 * Moves the camera to the formula's home view, upright relative to the navigation's vertical axis. If that view shows
 * nothing, the shape is framed instead.
 */
export const resetToHomeView = (preset: MandelboxPreset): MandelboxPreset =>
  frameIfInvisible({ ...preset, camera: levelCamera(resetCamera(preset).camera, getUpAxis(preset)) });
