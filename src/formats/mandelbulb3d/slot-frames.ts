// IcosahedronIFS folds as the studio's icosahedron does, in a frame whose axes (x, y, z) are the studio's (z, x, y).
// That permutation is a rotation, so the slot's two rotations absorb it.
import type { Vec3Tuple } from '../../formulas/3d/operations.ts';
import { createEulerMatrix, type Matrix } from '../../formulas/3d/rotation.ts';
import type { FormulaSlot } from '../../formulas/3d/shape.ts';
import { toDegrees } from '../../math/scalars.ts';

/** Removes the rounding error of a conversion, and a zero's sign, so that a round trip restores the angles. */
const toRoundedDegrees = (radians: number): number => Number(toDegrees(radians).toFixed(8)) + 0;

/** The inverse of `createEulerMatrix`. In gimbal lock the angle about z is 0. */
function computeEulerAngles({ x, y, z }: Matrix): Vec3Tuple {
  const cosY = Math.hypot(x[0], y[0]);
  const angleZ = cosY < 1e-8 ? 0 : Math.atan2(-y[0], x[0]);
  const [sinZ, cosZ] = [Math.sin(angleZ), Math.cos(angleZ)];
  const angleX = Math.atan2(x[2] * sinZ + y[2] * cosZ, x[1] * sinZ + y[1] * cosZ);
  return [toRoundedDegrees(angleX), toRoundedDegrees(Math.atan2(z[0], cosY)), toRoundedDegrees(angleZ)];
}

type Permutation = <Item>(items: readonly [Item, Item, Item]) => [Item, Item, Item];

/** Permutes the rows of `rotationBefore` and the columns of `rotationAfter`. */
function permuteFoldAxes(slot: FormulaSlot, permute: Permutation): FormulaSlot {
  if (slot.id !== 'icosahedron') return slot;
  const before = createEulerMatrix(slot.rotationBefore as Vec3Tuple);
  const after = createEulerMatrix(slot.rotationAfter as Vec3Tuple);
  const [x, y, z] = permute([after.x, after.y, after.z]);
  return {
    ...slot,
    rotationBefore: computeEulerAngles({ x: permute(before.x), y: permute(before.y), z: permute(before.z) }),
    rotationAfter: computeEulerAngles({ x, y, z }),
  };
}

export const toFileFrame = (slot: FormulaSlot): FormulaSlot => permuteFoldAxes(slot, ([x, y, z]) => [z, x, y]);

export const fromFileFrame = (slot: FormulaSlot): FormulaSlot => permuteFoldAxes(slot, ([x, y, z]) => [y, z, x]);
