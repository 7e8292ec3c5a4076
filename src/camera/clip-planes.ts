import { ExactDecimal } from '../bignum/decimal.ts';
import type { ClipPlane } from '../presets/mandelbox/marching.ts';
import type { MandelboxPreset } from '../presets/preset.ts';

/** The direction along the plane's axis that points into the removed half-space. */
export const getClipSign = ({ removes }: ClipPlane): 1 | -1 => (removes === 'above' ? 1 : -1);

/** The signed distance from `plane` to `coordinate` on its axis: positive in the removed half-space. */
export const computeClipHeight = (plane: ClipPlane, coordinate: string | number): number =>
  getClipSign(plane) * ExactDecimal.sub(coordinate, plane.position).toNumber();

/** The camera's height above the clip planes of x, y and z, and `-Infinity` for an axis that has none. */
export const computeCameraClipHeights = ({ cut, camera }: MandelboxPreset): number[] =>
  [cut.x, cut.y, cut.z].map((plane, axis) => (plane ? computeClipHeight(plane, camera.position[axis]!) : -Infinity));

/** Whether the near plane or a clip plane can expose the interior of the solid. */
export const isClipped = ({ camera, cut }: MandelboxPreset): boolean =>
  camera.near > 0 || Object.values(cut).some(Boolean);
