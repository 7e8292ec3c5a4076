import { limitConstantDivisor } from '../../divisor.ts';
import { defineFormula } from '../../formula.ts';
import { defineFloatOption, defineRotationOption, defineVec3Option } from '../../parameters.ts';
import { createEulerMatrix, rotateVector } from '../../rotation.ts';
import { sortComponents } from './folds.ts';

/** The quadratic Koch surface on each face of a cube. */
export const kochCube = defineFormula({
  name: 'Koch cube',
  kind: 'analytic',
  fields: {
    scale: defineFloatOption('Scale', 'Multiplies the scale factor of 3 per iteration.', 1, [0.4, 2]),
    stretch: defineFloatOption('XY stretch', 'The size of each copy in x and y.', 1, [0.5, 2]),
    foldZ: defineFloatOption('Z fold', 'The coordinate at which z is reflected.', 1, [0, 3]),
    offset: defineVec3Option('Offset', 'Added before the rotation.', [0, 0, 0]),
    rotation: defineRotationOption(),
  },
  mandelbulb3d: { name: 'koch_cube', types: [0, 0, 0, 0, 0, 0, 6, 6, 6] },
  defaultView: { eye: [2.4, 1.8, 3] },
  constants: (values) => ({
    ...values,
    scaleXY: values.scale / limitConstantDivisor(values.stretch),
    rotation: createEulerMatrix(values.rotation),
  }),
  step({ v, w }, { scale, scaleXY, stretch, foldZ, offset, rotation }, operations) {
    const { select, vector } = operations;
    const { x, y, z } = rotateVector(rotation, sortComponents(operations, v.abs().mul(3)).add(offset));
    const [upper, lower] = [x.sub(3).add(stretch), x.sub(3).sub(stretch)];
    const folded = select(
      y.greaterThan(upper),
      vector(upper, y.sub(3).add(stretch), 0),
      vector(y.max(lower), y.min(lower), 0),
    ).mul(scaleXY);
    return { v: vector(folded.x, folded.y, foldZ.sub(foldZ.sub(z).abs()).mul(scale)), w: w.mul(scaleXY.mul(3)) };
  },
});
