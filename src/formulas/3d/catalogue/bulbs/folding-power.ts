import { applyBoxFold } from '../boxes/folds.ts';
import { defineFormula } from '../../formula.ts';
import { defineFoldOption } from '../../parameters.ts';
import { getPowerSteps, defineIntegerPower, raiseTriplex, zMultiplier } from './power.ts';

/** A box fold, then the Mandelbulb's power. */
export const foldingPower = defineFormula({
  name: 'Folding power',
  kind: 'numeric',
  factors: { numeric: 0.5 },
  fields: { power: defineIntegerPower(2), zMultiplier, fold: defineFoldOption(2) },
  mandelbulb3d: { name: 'Folding Int Pow', number: 6, types: [10, 0, 8] },
  defaultView: { values: { power: 8, fold: 1 }, eye: [5.8, 4.4, 7], target: [0, -0.5, 0], iterations: 6, bailout: 16 },
  degree: ({ power }) => power,
  constants: ({ power, ...values }) => ({ steps: getPowerSteps(power), ...values }),
  step: ({ v, c }, { steps, zMultiplier, fold }, operations) => ({
    v: raiseTriplex(operations, applyBoxFold(v, fold), steps, zMultiplier).add(c),
  }),
});
