import { defineFormula } from '../../formula.ts';
import { getPowerSteps, defineIntegerPower, raiseTriplex, zMultiplier } from './power.ts';

/** v ← vᵖ + c, by Daniel White and Paul Nylander. */
export const mandelbulb = defineFormula({
  name: 'Mandelbulb',
  kind: 'numeric',
  fields: { power: defineIntegerPower(8), zMultiplier },
  mandelbulb3d: { name: 'Integer Power', number: 0, types: [10, 0] },
  defaultView: { eye: [1.5, 1.1, 1.7], iterations: 12, bailout: 16 },
  degree: ({ power }) => power,
  constants: ({ power, zMultiplier }) => ({ steps: getPowerSteps(power), zMultiplier }),
  step: ({ v, c }, { steps, zMultiplier }, operations) => ({
    v: raiseTriplex(operations, v, steps, zMultiplier).add(c),
  }),
});
