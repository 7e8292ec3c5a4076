import { compact, minBy } from 'es-toolkit';
import type { Vector3 } from 'three';
import { getForward } from '../../../camera/pose.ts';
import type { Vector2 } from '../../../math/matrix2.ts';
import { InputError } from '../../../parameters/input-error.ts';
import type { Camera } from '../../../presets/mandelbox/camera.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import { findGroundHit } from '../../../shading/ground-hit.ts';
import { useCanvasStore } from '../../../state/canvas.ts';
import { getScenePreset } from '../../../state/store.ts';
import { pickTarget } from '../camera-controller.ts';

/**
 * Returns the offset from `camera` to the shape or the ground at `screenPosition`, in frame heights. Throws for a miss.
 * `camera` is that of the call, which may have moved by the time of the result.
 */
export async function pickSurface(screenPosition: Vector2): Promise<{ camera: Camera; offset: Vector3 }> {
  const preset = getScenePreset('mandelbox');
  const { camera } = preset;
  const groundOffset = findGroundHit(preset, screenPosition, useCanvasStore.getState().frame);
  const shapeOffset = (await pickTarget(screenPosition))?.addScaledVector(getForward(camera), camera.near);
  const offset = minBy(compact([shapeOffset, groundOffset]), (candidate) => Math.hypot(...candidate));
  if (!offset) throw new InputError('There is no surface at that point. Click the fractal.');
  if (Math.hypot(...offset) === 0) throw new InputError('The camera is inside the solid. Fly out first.');
  return { camera, offset };
}

/** The headlight shading ignores lights and the lens, so a tool that edits them replaces it. */
export const getLitShading = ({ shading }: MandelboxPreset): MandelboxPreset['shading'] =>
  shading === 'headlight' ? 'lit' : shading;
