import { LowPrecisionDecimal } from '../../bignum/decimal.ts';
import type { Vector2 } from '../../math/matrix2.ts';
import { zoomAbout } from '../../camera/navigation.ts';
import { MIN_F32_RADIUS, MIN_RADIUS, type View2D } from '../../presets/mandelbrot/view.ts';
import { showNotification } from '../../state/notifications.ts';
import { hasWebGpu } from '../../state/canvas.ts';
import { editPreset, getScenePreset } from '../../state/store.ts';

/** The smallest radius that the current backend can draw. */
export const getMinRadius = (): string => (hasWebGpu() ? MIN_RADIUS : MIN_F32_RADIUS);

/**
 * Zooms `view` by `factor` about the screen point `anchor`, and shows the result. If that would pass `getMinRadius`,
 * stops there, tells the user and returns false.
 */
export function zoomWithinLimit(
  factor: number,
  anchor: Vector2,
  undoGroup?: string,
  view: View2D = getScenePreset('mandelbrot').view,
): boolean {
  const maxFactor = Math.max(1, LowPrecisionDecimal.div(view.radius, getMinRadius()).toNumber());
  editPreset('mandelbrot', () => ({ view: zoomAbout(view, Math.min(factor, maxFactor), anchor) }), undoGroup);
  if (factor <= maxFactor) return true;
  showNotification(`This is the deepest zoom${hasWebGpu() ? '' : ' without WebGPU'}: a radius of ${getMinRadius()}.`);
  return false;
}
