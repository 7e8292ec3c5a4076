import { toRadians } from './scalars.ts';

export type Vector2 = readonly [x: number, y: number];

/** A 2×2 matrix in row-major order. */
export type Matrix2 = readonly [xx: number, xy: number, yx: number, yy: number];

export function transformVector([xx, xy, yx, yy]: Matrix2, [x, y]: Vector2): Vector2 {
  return [xx * x + xy * y, yx * x + yy * y];
}

/** Returns the matrix product, in which the last matrix is applied first. */
export function multiplyMatrices(...matrices: Matrix2[]): Matrix2 {
  return matrices.reduce(([a, b, c, d], [e, f, g, h]) => [a * e + b * g, a * f + b * h, c * e + d * g, c * f + d * h]);
}

export const computeDeterminant = ([xx, xy, yx, yy]: Matrix2): number => xx * yy - xy * yx;

export function invertMatrix(matrix: Matrix2): Matrix2 {
  const [xx, xy, yx, yy] = matrix;
  const determinant = computeDeterminant(matrix);
  return [yy / determinant, -xy / determinant, -yx / determinant, xx / determinant];
}

export function createRotation(degrees: number): Matrix2 {
  const radians = toRadians(degrees);
  return [Math.cos(radians), -Math.sin(radians), Math.sin(radians), Math.cos(radians)];
}

export const createScale = (x: number, y: number): Matrix2 => [x, 0, 0, y];

/** Returns the largest and the smallest factor by which the matrix scales a vector's length. */
export function computeSingularValues([xx, xy, yx, yy]: Matrix2): [max: number, min: number] {
  // The matrix is the sum of a scaled rotation and a scaled reflection.
  const rotationScale = Math.hypot(xx + yy, yx - xy) / 2;
  const reflectionScale = Math.hypot(xx - yy, yx + xy) / 2;
  return [rotationScale + reflectionScale, Math.abs(rotationScale - reflectionScale)];
}
