import { limitConstantDivisor } from '../../divisor.ts';
import { computeSphereFoldScale, computeSphereFold, applyBoxFold } from '../boxes/folds.ts';
import { defineFormula } from '../../formula.ts';
import { blendVectors } from '../../estimators/blend.ts';
import { defineFoldOption, defineMinRadiusOption, defineFloatOption, defineScaleOption } from '../../parameters.ts';
import { squareTriplex } from './power.ts';

/** A Mandelbulb of power 2 near the origin and a box farther out, blended between two radii. */
export const bulbox = defineFormula({
  name: 'Bulbox',
  kind: 'numeric',
  factors: { numeric: 0.2 },
  fields: {
    scale: defineScaleOption(2),
    minRadius: defineMinRadiusOption(0.5),
    fold: defineFoldOption(1),
    bulbScale: defineFloatOption('Bulb scale', 'The size of the bulb.', 1, [0.1, 3]),
    boxRadius: defineFloatOption('Box radius', 'The box formula applies outside this radius.', 2, [0, 4]),
    bulbRadius: defineFloatOption('Bulb radius', 'The bulb formula applies inside this radius.', 2, [0, 4]),
  },
  mandelbulb3d: { name: 'Bulbox', number: 5, types: [0, 7, 11, 0, 9, 9] },
  defaultView: { eye: [12, 8.5, 14], target: [0, -1.2, 0] },
  constants: (values) => ({
    sphereFold: computeSphereFold(values),
    fold: values.fold,
    bulbScale: limitConstantDivisor(values.bulbScale),
    boxRadius2: values.boxRadius ** 2,
    bulbRadius2: values.bulbRadius ** 2,
  }),
  step({ v, c, radius2 }, { sphereFold, fold, bulbScale, boxRadius2, bulbRadius2 }, operations) {
    const { select } = operations;
    const folded = applyBoxFold(v, fold);
    const box = folded.mul(computeSphereFoldScale(operations, sphereFold, folded.dot(folded))).add(c);
    const bulb = squareTriplex(operations, v).div(bulbScale).add(c);
    const blended = blendVectors(bulb, box, radius2.sub(bulbRadius2).div(boxRadius2.sub(bulbRadius2).max(1e-20)));
    return { v: select(radius2.lessThan(boxRadius2), select(radius2.lessThan(bulbRadius2), bulb, blended), box) };
  },
});
