import { defineFormula } from '../../formula.ts';
import { defineFloatOption, defineVec3Option } from '../../parameters.ts';

/** Adds the point's offset from the surface of a sphere to the constant. Has no effect inside the sphere. */
export const partlyJulia = defineFormula({
  name: 'Partly Julia',
  kind: 'transform',
  fields: {
    centre: defineVec3Option('Centre', 'The centre of the sphere.', [0, 0, 0]),
    radius: defineFloatOption('Radius', 'The radius of the sphere.', 0, [0, 4]),
  },
  mandelbulb3d: { name: '_PartlyJuliaRoff', types: [0, 0, 0, 0] },
  step({ point, c }, { centre, radius }) {
    const offset = point.sub(centre);
    const distance = offset.length().max(1e-20);
    return { c: c.add(offset.mul(distance.sub(radius).max(0).div(distance))) };
  },
});
