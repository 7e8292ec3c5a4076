// Writes depth of field and reflections, where they differ from what the file gives already.
import { isEqual, meanBy } from 'es-toolkit';
import { CpuMarcher } from '../../camera/raycast.ts';
import type { Size } from '../../math/geometry.ts';
import { getDefault } from '../../parameters/declare.ts';
import { lightingParameter, type Lighting } from '../../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { readDepthOfField, writeDepthOfField } from './depth-of-field.ts';
import { readReflections, writeReflections } from './reflections.ts';
import { getUnitLength } from './unit-length.ts';

/** As in the renderer, the automatic focus is the depth at the centre, or the mean depth if that ray misses. */
function resolveFocus(preset: MandelboxPreset, size: Size): number {
  const { focus } = preset.lighting.depthOfField;
  if (focus !== 'auto') return focus;
  const marcher = new CpuMarcher(preset, size, size);
  const centreRay = marcher.castRay([0, 0]);
  const hits = centreRay.isHit ? [centreRay] : marcher.castRayGrid().filter(({ isHit }) => isHit);
  return Math.exp(meanBy(hits, ({ depth }) => Math.log(depth))) || centreRay.end;
}

/**
 * Version 0.1 did not read these settings, so the defaults in a preset that it imported mean "as in the file". A setting
 * that the user has turned off since still has the imported values.
 */
function isEdited<Key extends 'depthOfField' | 'reflections'>(
  lighting: Lighting,
  key: Key,
  stored: Partial<Lighting[Key]>,
): boolean {
  const [current, defaults] = [lighting[key], getDefault(lightingParameter)[key]];
  if (current.enabled) return !isEqual(current, stored);
  return stored.enabled === true && (!isEqual(current, defaults) || isEqual({ ...stored, enabled: false }, defaults));
}

/** `file` must hold the camera of `preset`. */
export function updateDepthOfField(file: Uint8Array, preset: MandelboxPreset, size: Size): void {
  const { lighting, shading } = preset;
  const unit = getUnitLength(preset);
  if (unit === 1 && !isEdited(lighting, 'depthOfField', readDepthOfField(file))) return;
  if (shading === 'headlight' && !preset.mandelbulb3d) return;
  const { depthOfField } = lighting;
  writeDepthOfField(file, depthOfField, depthOfField.enabled ? resolveFocus(preset, size) / unit : 0);
}

export function updateReflections(file: Uint8Array, { lighting }: MandelboxPreset): void {
  if (isEdited(lighting, 'reflections', readReflections(file))) writeReflections(file, lighting.reflections);
}
