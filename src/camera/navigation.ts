// Screen positions are in radii from the image's centre, with x to the right and y up: the top edge is y = 1.
import type { Decimal } from 'decimal.js';
import { ExactDecimal, offsetCoordinate, LowPrecisionDecimal } from '../bignum/decimal.ts';
import {
  computeDeterminant,
  computeSingularValues,
  createRotation,
  createScale,
  invertMatrix,
  multiplyMatrices,
  transformVector,
  type Matrix2,
  type Vector2,
} from '../math/matrix2.ts';
import { toDegrees } from '../math/scalars.ts';
import { clampCoordinate, MAX_RADIUS, MIN_RADIUS, type View2D } from '../presets/mandelbrot/view.ts';

const MIN_STRETCH = 1e-6;

export interface ComplexPoint {
  re: string;
  im: string;
}

/** Mirror, then rotate, then stretch. Its determinant is ±1. */
export function getViewTransform({ rotation, mirror, stretch, stretchAngle }: View2D): Matrix2 {
  return multiplyMatrices(
    createRotation(stretchAngle),
    createScale(2 ** stretch, 2 ** -stretch),
    createRotation(rotation - stretchAngle),
    createScale(1, mirror ? -1 : 1),
  );
}

/** The rotation, mirror and stretch of a matrix, whatever its scale: the inverse of `getViewTransform`. */
export function decomposeTransform(matrix: Matrix2): Pick<View2D, 'rotation' | 'mirror' | 'stretch' | 'stretchAngle'> {
  const mirror = computeDeterminant(matrix) < 0;
  const [xx, xy, yx, yy] = multiplyMatrices(matrix, createScale(1, mirror ? -1 : 1));
  // The matrix is w ↦ a·w + b·conj(w). The rotation is arg a, and the major axis is at (arg a + arg b) / 2.
  const [maxScale, minScale] = computeSingularValues(matrix);
  const [argA, argB] = [Math.atan2(yx - xy, xx + yy), Math.atan2(yx + xy, xx - yy)];
  const isConformal = maxScale - minScale < 1e-12 * (maxScale + minScale);
  return {
    rotation: toDegrees(argA),
    mirror,
    stretch: isConformal ? 0 : Math.log2(maxScale / minScale) / 2,
    stretchAngle: isConformal ? 0 : toDegrees(argA + argB) / 2,
  };
}

export type SkewCorrection = Pick<View2D, 'stretch' | 'stretchAngle'>;

/** The stretch of `matrix`, or none if that is only rounding error. */
export function computeSkewCorrection(matrix: Matrix2): SkewCorrection {
  const { stretch, stretchAngle } = decomposeTransform(matrix);
  return stretch > MIN_STRETCH ? { stretch, stretchAngle } : { stretch: 0, stretchAngle: 0 };
}

export function screenToComplex(view: View2D, screen: Vector2): ComplexPoint {
  return offsetCentre(view, transformVector(getViewTransform(view), screen), view.radius);
}

/** The screen position of `point`. Infinite if it is outside the range of f64. */
export function complexToScreen(view: View2D, point: ComplexPoint): Vector2 {
  const getOffsetInRadii = (axis: 're' | 'im'): number =>
    LowPrecisionDecimal.div(ExactDecimal.sub(point[axis], view[axis]), view.radius).toNumber();
  return transformVector(invertMatrix(getViewTransform(view)), [getOffsetInRadii('re'), getOffsetInRadii('im')]);
}

/** Moves the centre to a screen point. */
export function panTo(view: View2D, screen: Vector2): View2D {
  return { ...view, ...screenToComplex(view, screen) };
}

/** Divides the radius by `factor`, within its limits, keeping the point at the screen position `anchor` fixed. */
export function zoomAbout(view: View2D, factor: number, anchor: Vector2): View2D {
  const radius = LowPrecisionDecimal.div(view.radius, factor).toSignificantDigits(15).clamp(MIN_RADIUS, MAX_RADIUS);
  const anchorFraction = 1 - radius.div(view.radius).toNumber();
  const offset = transformVector(getViewTransform(view), [anchor[0] * anchorFraction, anchor[1] * anchorFraction]);
  return { ...view, ...offsetCentre(view, offset, radius), radius: radius.toString() };
}

function offsetCentre(view: View2D, [re, im]: Vector2, precisionScale: Decimal.Value): ComplexPoint {
  const offsetAxis = (from: string, radii: number): string =>
    radii === 0
      ? from
      : clampCoordinate(offsetCoordinate(from, LowPrecisionDecimal.mul(view.radius, radii), precisionScale, 16));
  return { re: offsetAxis(view.re, re), im: offsetAxis(view.im, im) };
}
