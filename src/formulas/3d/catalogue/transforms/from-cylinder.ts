import { defineFormula } from '../../formula.ts';

/** Reads x as a radius and y as an angle. */
export const fromCylinder = defineFormula({
  name: 'From cylinder',
  kind: 'transform',
  fields: {},
  mandelbulb3d: { name: '_invcylindrical', types: [] },
  step: ({ v: { x, y, z } }, _, { vector, sin, cos }) => ({ v: vector(x.mul(cos(y)), x.mul(sin(y)), z) }),
});
