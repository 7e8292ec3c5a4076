import { isEqual } from 'es-toolkit';
import type { Size } from '../math/geometry.ts';
import type { Preset } from './preset.ts';

/**
 * The preset to embed in an image of `preset`: rendered with no options, it gives the pixels that `preset` gives at
 * `size` with `samples`. In 3D `image` also sets the surface's tolerance, so `referenceSize` keeps the original value.
 */
export function createRenderPreset(preset: Preset, { width, height }: Size, samples: number = preset.samples): Preset {
  const image = { width, height };
  if (preset.scene !== 'mandelbox') return { ...preset, image, samples };
  const referenceSize = preset.referenceSize ?? preset.image ?? 'auto';
  return { ...preset, image, samples, referenceSize: isEqual(referenceSize, image) ? undefined : referenceSize };
}
