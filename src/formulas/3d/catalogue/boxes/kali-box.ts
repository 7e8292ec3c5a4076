import { defineFormula } from '../../formula.ts';
import { defineMinRadiusOption, defineFloatOption, defineScaleOption } from '../../parameters.ts';
import { computeSphereFoldScale, computeSphereFold } from './folds.ts';

/** Kali's box: one reflection per axis instead of the box fold. */
export const kaliBox = defineFormula({
  name: 'Kali box',
  kind: 'analytic',
  factors: { numeric: 0.15, analytic: 0.5 },
  fields: {
    scale: defineScaleOption(1.5),
    minRadius: defineMinRadiusOption(0.6),
    addZ: defineFloatOption('Add Z', 'z becomes this value minus |z|.', 0.5, [-2, 2]),
    addY: defineFloatOption('Add Y', 'y becomes this value minus |y|.', 0.5, [-2, 2]),
    addX: defineFloatOption('Add X', 'x becomes this value minus |x|.', 0.5, [-2, 2]),
  },
  mandelbulb3d: { name: 'ABoxModKali', types: [0, 7, 14, 0, 0] },
  defaultView: { julia: [-0.6, -0.6, -0.6], eye: [1, 0.75, 1.25] },
  constants: (values) => ({
    sphereFold: computeSphereFold(values),
    add: [values.addX, values.addY, values.addZ] as const,
  }),
  step({ v, w, c }, { sphereFold, add }, operations) {
    const folded = add.sub(v.abs());
    const factor = computeSphereFoldScale(operations, sphereFold, folded.dot(folded));
    return { v: folded.mul(factor).add(c), w: w.mul(factor) };
  },
});
