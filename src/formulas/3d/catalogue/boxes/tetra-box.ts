import { defineFormula } from '../../formula.ts';
import type { Vec3Tuple } from '../../operations.ts';
import {
  defineAnglesOption,
  defineFloatOption,
  defineIntegerOption,
  defineMinRadiusOption,
  defineScaleOption,
  scaleVaryOption,
} from '../../parameters.ts';
import { createEulerMatrix } from '../../rotation.ts';
import { advanceVaryingScale, computeSphereFold, computeSphereFoldScale } from './folds.ts';

/** The indices of the normals, by the `order` parameter. Any other value selects the last entry. */
const NORMAL_ORDERS = [
  [0, 1, 2, 3],
  [0, 3, 2, 1],
  [0, 2, 1, 3],
  [0, 3, 1, 2],
];

function computeFoldPlanes(rotation: Vec3Tuple, order: number): { normal: Vec3Tuple }[] {
  const matrix = createEulerMatrix(rotation);
  const [x, y, z] = [matrix.x[0], matrix.y[0], matrix.z[0]];
  const normals: Vec3Tuple[] = [
    [x, y, z],
    [x, y, -z],
    [x, -y, -z],
    [x, -y, z],
  ];
  return (NORMAL_ORDERS[order] ?? NORMAL_ORDERS.at(-1)!).map((index) => ({ normal: normals[index]! }));
}

/** A box that folds along four oblique normals instead of the three axes. */
export const tetraBox = defineFormula({
  name: 'Tetrahedral box',
  kind: 'box',
  factors: { numeric: 0.2 },
  fields: {
    scale: defineScaleOption(1.732050807568877),
    minRadius: defineMinRadiusOption(2 / 3),
    fold: defineFloatOption('Fold', 'The distance of each fold plane from the origin.', Math.sqrt(3) / 2, [0, 3]),
    vary: scaleVaryOption,
    rotation: defineAnglesOption('Fold rotation', 'Degrees about X, Y and Z, for the normals of the fold planes.', 45),
    order: defineIntegerOption('Fold order', 'Selects one of four orders of the folds.', 0, [0, 3]),
    foldType: defineIntegerOption(
      'Fold type',
      '1 folds on both sides of the origin, and any other value on one side.',
      0,
      [0, 1],
    ),
  },
  mandelbulb3d: { name: 'ATetraVS', types: [0, 7, 0, 0, 6, 6, 6, 2, 2] },
  defaultView: { values: { foldType: 1 }, eye: [15, 9, 15], target: [2, 0, -2] },
  constants: (values) => ({
    fold: values.fold,
    vary: values.vary,
    isTwoSided: values.foldType === 1,
    planes: computeFoldPlanes(values.rotation, values.order),
    sphereFold: computeSphereFold(values),
  }),
  step(orbit, { fold, vary, isTwoSided, planes, sphereFold }, operations) {
    let { v } = orbit;
    for (const { normal } of planes) {
      const height = v.dot(normal);
      const limited = operations.select(isTwoSided, height.clamp(fold.negate(), fold), height.min(fold));
      v = v.add(normal.mul(limited.sub(height).mul(2)));
    }
    const varyingScale = advanceVaryingScale(orbit, vary);
    const factor = computeSphereFoldScale(operations, sphereFold, v.dot(v), varyingScale);
    return { v: v.mul(factor).add(orbit.c), w: orbit.w.mul(factor), varyingScale };
  },
});
