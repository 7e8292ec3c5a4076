import { approximateLog2 } from '../bignum/floatexp.ts';
import type { Matrix2 } from '../math/matrix2.ts';

/** The real matrix `mantissa`·2^exponent. */
export interface Jacobian {
  mantissa: Matrix2;
  exponent: number;
}

export const createScaleJacobian = (exponent: number): Jacobian => ({ mantissa: [1, 0, 0, 1], exponent });

/** log₂ of the smallest singular value, underestimated by up to half a bit. */
export function getLog2MinScale({ mantissa: [xx, xy, yx, yy], exponent }: Jacobian): number {
  const norm = xx * xx + xy * xy + yx * yx + yy * yy;
  const determinant = Math.max(Math.abs(xx * yy - xy * yx), norm * 2 ** -50);
  return approximateLog2(norm > 0 ? (determinant * determinant) / norm : 0) / 2 + exponent;
}
