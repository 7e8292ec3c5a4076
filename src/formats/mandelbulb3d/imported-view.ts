// Navigation settings from the file that a preset was imported from. The preset embeds that file, so they are the same
// after any camera movement, and in presets that an earlier version stored.
import { attempt } from 'es-toolkit';
import { Vector3 } from 'three/src/math/Vector3.js';
import { getCameraBasis } from '../../math/orientation.ts';
import type { Camera } from '../../presets/mandelbox/camera.ts';
import type { Marching } from '../../presets/mandelbox/marching.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { readCamera } from './camera.ts';
import { listFormulaSources } from './directory.ts';
import { removeMissingSlots } from './external-formulas.ts';
import { readMarching } from './marching.ts';
import { readShape } from './shape.ts';
import { decodeBytes } from './text.ts';

/** A camera with no roll about Y, and less than 60° of pitch, is upright. The studio's own exports usually are. */
const MAX_UPRIGHT_ROLL = 1e-3;
const MIN_UPRIGHT_COSINE = 0.5;

interface ImportedView {
  camera: Camera;
  marching: Partial<Marching>;
}

/** Returns undefined if `preset` embeds no valid file, or if all of the file's formulas have been replaced. */
export function readImportedView({ mandelbulb3d, formulas }: MandelboxPreset): ImportedView | undefined {
  if (!mandelbulb3d) return undefined;
  const [, view] = attempt(() => {
    const file = decodeBytes(mandelbulb3d).slice();
    const sources = listFormulaSources(formulas);
    const [shape, camera] = [readShape(removeMissingSlots(file, sources), sources), readCamera(file)];
    const sharesFormula = shape.formulas.some(({ id }) => formulas.some((slot) => slot.id === id));
    return sharesFormula ? { camera, marching: readMarching(file, shape, camera) } : undefined;
  });
  return view ?? undefined;
}

/** The unit vertical axis for navigation: the imported camera's up vector, or Y if that camera is upright or absent. */
export function getUpAxis(preset: MandelboxPreset): Vector3 {
  const { right, down } = getCameraBasis(readImportedView(preset)?.camera.quaternion ?? [0, 0, 0, 1]);
  const isUpright = Math.abs(right.y) < MAX_UPRIGHT_ROLL && -down.y > MIN_UPRIGHT_COSINE;
  return isUpright ? new Vector3(0, 1, 0) : down.negate();
}
