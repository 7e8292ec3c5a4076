import { defineFormula } from '../../formula.ts';
import type { Real, Vector } from '../../operations.ts';
import {
  defineFloatOption,
  defineFoldOption,
  defineIntegerOption,
  defineMinRadiusOption,
  defineRotationOption,
  defineScaleOption,
} from '../../parameters.ts';
import { createEulerMatrix, rotateVector } from '../../rotation.ts';
import { applyBoxFold, computeSphereFold, computeSphereFoldScale } from './folds.ts';

/** A box with a conditional translation towards the origin before and after its folds. */
export const mandalex = defineFormula({
  name: 'Mandalex',
  kind: 'analytic',
  factors: { numeric: 0.2 },
  fields: {
    scale: defineScaleOption(2),
    minRadius: defineMinRadiusOption(0),
    fold: defineFoldOption(1),
    rotation: defineRotationOption(),
    pullBefore: defineFloatOption('Pull before', 'The threshold of the translation before the folds.', 2, [0, 4]),
    pullAfter: defineFloatOption('Pull after', 'The threshold of the translation after the folds.', 2, [0, 4]),
    pullEffect: defineFloatOption('Pull effect', 'Each translation as a multiple of its threshold.', 1, [-2, 2]),
    pullCount: defineIntegerOption(
      'Pull count',
      'A point is translated if exactly this many of its components are below the threshold.',
      0,
      [0, 3],
    ),
  },
  mandelbulb3d: { name: 'Mandalex', types: [0, 7, 0, 6, 6, 6, 0, 0, 0, 2] },
  defaultView: { values: { scale: 3, minRadius: 0.5 }, eye: [17, 12, 21], target: [0, -2, 0] },
  constants: (values) => ({
    ...values,
    sphereFold: computeSphereFold(values),
    rotation: createEulerMatrix(values.rotation),
    pullCount: values.pullCount & 3,
  }),
  step({ v, w, c }, { sphereFold, fold, rotation, pullBefore, pullAfter, pullEffect, pullCount }, operations) {
    const { real, select, vector } = operations;
    const swapXZ = ({ x, y, z }: Vector): Vector => vector(z, y, x);
    const getSign = (u: Real): Real => select(u.greaterThan(0), real(1), real(-1));
    function applyPull(point: Vector, threshold: Real): Vector {
      const { x, y, z } = point;
      const belowCount = [x, y, z]
        .map((u) => select(u.abs().lessThan(threshold), real(1), real(0)))
        .reduce((sum, term) => sum.add(term));
      const distance = select(belowCount.equal(pullCount), threshold.mul(pullEffect), real(0));
      return point.sub(vector(getSign(x), getSign(y), getSign(z)).mul(distance));
    }
    const folded = rotateVector(rotation, applyBoxFold(rotateVector(rotation, swapXZ(applyPull(v, pullBefore))), fold));
    const factor = computeSphereFoldScale(operations, sphereFold, folded.dot(folded));
    return { v: applyPull(swapXZ(folded).mul(factor).add(c), pullAfter), w: w.mul(factor) };
  },
});
