import type { Size } from '../../math/geometry.ts';
import type { Preset } from '../../presets/preset.ts';
import { fitPixelRatio } from '../../scenes/pixel-ratio.ts';
import { useCanvasStore } from '../../state/canvas.ts';

/** The canvas's size in pixels at a Resolution of 1. */
function measureFullResolutionSize(): Size {
  // There is no canvas between a device loss and its recovery.
  const { width = innerWidth, height = innerHeight } = useCanvasStore.getState().element?.getBoundingClientRect() ?? {};
  const pixelRatio = fitPixelRatio({ width: innerWidth, height: innerHeight }, devicePixelRatio);
  const toPixelCount = (cssPixels: number): number => Math.max(1, Math.floor(cssPixels * pixelRatio));
  return { width: toPixelCount(width), height: toPixelCount(height) };
}

/**
 * The hit tolerance in 3D is one pixel of `referenceSize`. If the preset fixes no size, this sets it to the canvas's
 * size at full resolution, so that the Resolution setting has no effect on it.
 */
export function withViewportSize(preset: Preset): Preset {
  if (preset.scene !== 'mandelbox' || (preset.referenceSize ?? preset.image ?? 'auto') !== 'auto') return preset;
  return { ...preset, referenceSize: measureFullResolutionSize() };
}
