import type { Size } from '../math/geometry.ts';
import { DEFAULT_IMAGE } from './image.ts';
import type { Preset } from './preset.ts';

/** A panorama spans 360° by 180°, so its pixels are square at 2:1. */
const DEFAULT_PANORAMA: Size = { width: 2 * DEFAULT_IMAGE.height, height: DEFAULT_IMAGE.height };

export const isPanorama = (preset: Preset): boolean =>
  preset.scene === 'mandelbox' && preset.camera.lens === 'panorama';

/** The size at which `preset` is rendered unless another is requested. */
export const getDefaultSize = (preset: Preset): Size =>
  preset.image ?? (isPanorama(preset) ? DEFAULT_PANORAMA : DEFAULT_IMAGE);
