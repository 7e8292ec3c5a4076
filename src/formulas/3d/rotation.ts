import { mapValues } from 'es-toolkit';
import { toRadians } from '../../math/scalars.ts';
import type { BoundConstants, Real, Vec3Tuple, Vector } from './operations.ts';

/** A 3×3 matrix, by columns. */
export type Matrix = { x: Vec3Tuple; y: Vec3Tuple; z: Vec3Tuple };

/** A 4×4 matrix in blocks: its 3×3 part, the rest of its last column and last row, and their corner. */
export type Matrix4 = { xyz: Matrix; fromW: Vec3Tuple; toW: Vec3Tuple; corner: number };

/** Rotates axis `from` towards axis `to`. x is 0 and w is 3. */
type PlaneRotation = readonly [from: number, to: number, degrees: number];

/** The matrix that applies `rotations` in order. */
export function composeRotations(rotations: PlaneRotation[]): Matrix4 {
  const [x, y, z, w] = [0, 1, 2, 3].map((axis) => rotations.reduce(rotateInPlane, [0, 0, 0, 0].with(axis, 1)));
  const getXyz = (column?: number[]): Vec3Tuple => [column![0]!, column![1]!, column![2]!];
  return {
    xyz: { x: getXyz(x), y: getXyz(y), z: getXyz(z) },
    fromW: getXyz(w),
    toW: [x![3]!, y![3]!, z![3]!],
    corner: w![3]!,
  };
}

function rotateInPlane(vector: number[], [from, to, degrees]: PlaneRotation): number[] {
  const radians = toRadians(degrees);
  const [a, b, cos, sin] = [vector[from]!, vector[to]!, Math.cos(radians), Math.sin(radians)];
  return vector.with(from, a * cos - b * sin).with(to, a * sin + b * cos);
}

/** Rx·Ry·Rz, from degrees. */
export const createEulerMatrix = ([x, y, z]: Vec3Tuple): Matrix =>
  composeRotations([
    [0, 1, z],
    [2, 0, y],
    [1, 2, x],
  ]).xyz;

/** `createEulerMatrix` rounded to f32, as Mandelbulb3D and the GPU store it. A dIFS loop amplifies the difference. */
export const createSingleEulerMatrix = (degrees: Vec3Tuple): Matrix =>
  mapValues(createEulerMatrix(degrees), ([x, y, z]) => [Math.fround(x), Math.fround(y), Math.fround(z)] as const);

/** Rotations in the planes xw, yw and zw, from degrees. */
export const getWRotations = ([xw, yw, zw]: Vec3Tuple): PlaneRotation[] => [
  [0, 3, xw],
  [1, 3, yw],
  [2, 3, zw],
];

export const rotateVector = ({ x, y, z }: BoundConstants<Matrix>, v: Vector): Vector =>
  x.mul(v.x).add(y.mul(v.y)).add(z.mul(v.z));

export function rotateVector4(
  { xyz, fromW, toW, corner }: BoundConstants<Matrix4>,
  v: Vector,
  w: Real,
): { v: Vector; w: Real } {
  return { v: rotateVector(xyz, v).add(fromW.mul(w)), w: toW.dot(v).add(corner.mul(w)) };
}
