import { toRadians } from '../../../../math/scalars.ts';
import { limitConstantDivisor } from '../../divisor.ts';
import { defineFormula } from '../../formula.ts';
import type { Real } from '../../operations.ts';
import { defineFloatOption, defineRotationOption, defineScaleOption, defineIntegerOption } from '../../parameters.ts';
import { createEulerMatrix, rotateVector } from '../../rotation.ts';

/** Reflects in the plane z = x + offset, onto its lower side. */
const foldDiagonal = ([x, z]: [Real, Real], offset: Real): [Real, Real] => [x.max(z.sub(offset)), z.min(x.add(offset))];

/** A Koch surface: space is folded into one sector about the z axis, and then creased. */
export const kochSurf = defineFormula({
  name: 'Koch surface',
  kind: 'analytic',
  fields: {
    order: defineFloatOption('Order', 'The number of sectors.', 4, [2, 12]),
    turn: defineFloatOption('Sector angle', 'Rotates the sectors, in degrees.', 0, [-180, 180]),
    shiftX: defineFloatOption('Shift X', 'Moves the axis of the sectors.', 0, [-1, 1]),
    shiftY: defineFloatOption('Shift Y', 'Moves the axis of the sectors.', 0, [-1, 1]),
    edge: defineFloatOption('Edge', 'The y coordinate of a mirror plane.', 1 / 3, [-1, 1]),
    crease: defineFloatOption('Crease', 'The offset of the diagonal mirror planes.', 1 / 3, [-1, 1]),
    scale: defineScaleOption(2),
    addZ: defineFloatOption('Add Z', 'The negated fixed point of the scaling.', 1, [-2, 2]),
    addY: defineFloatOption('Add Y', 'The negated fixed point of the scaling.', 0, [-2, 2]),
    addX: defineFloatOption('Add X', 'The negated fixed point of the scaling.', 1 / 3, [-2, 2]),
    rotation: defineRotationOption(),
    flags: defineIntegerOption(
      'Flags',
      'The sum of 1 for a single crease, and 2 to mirror each sector in itself.',
      0,
      [0, 3],
    ),
  },
  // Mandelbulb3D takes the first option as the scale.
  scaleField: 'order',
  mandelbulb3d: { name: 'koch_surf', types: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 6, 6, 6, 2] },
  defaultView: { eye: [1.5, 1, 2.6] },
  constants: (values) => ({
    ...values,
    sector: (2 * Math.PI) / limitConstantDivisor(values.order),
    turn: toRadians(values.turn),
    secondCrease: values.flags & 1 ? values.crease : -values.crease,
    mirrorsSector: (values.flags & 2) > 0,
    add: [values.addX, values.addY, values.addZ] as const,
    rotation: createEulerMatrix(values.rotation),
  }),
  step({ v, w }, constants, { vector, select, polarAngle, sin, cos }) {
    const [x, y] = [v.x.add(constants.shiftX), v.y.add(constants.shiftY)];
    const index = polarAngle(x, y).add(constants.turn).div(constants.sector).round();
    const angle = constants.turn.sub(index.mul(constants.sector));
    const radial = y.mul(sin(angle)).sub(x.mul(cos(angle)));
    const tangential = x.mul(sin(angle)).add(y.mul(cos(angle)));
    const isEven = index.mul(0.5).floor().mul(2).equal(index);
    const mirrored = select(constants.mirrorsSector, tangential.abs(), select(isEven, tangential.negate(), tangential));
    const [creasedX, creasedZ] = foldDiagonal(
      foldDiagonal([radial.sub(constants.shiftX), v.z], constants.crease),
      constants.secondCrease,
    );
    const folded = vector(
      creasedX,
      constants.edge.sub(mirrored.sub(constants.shiftY).sub(constants.edge).abs()),
      creasedZ,
    );
    return {
      v: rotateVector(constants.rotation, folded.add(constants.add)).mul(constants.scale).sub(constants.add),
      w: w.mul(constants.scale),
    };
  },
});
