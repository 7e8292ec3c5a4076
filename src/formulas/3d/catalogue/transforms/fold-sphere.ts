import { MIN_DIVISOR } from '../../divisor.ts';
import { defineFormula } from '../../formula.ts';
import { defineFloatOption } from '../../parameters.ts';

/** Reflects |v|² about `limit`. It uses the last iteration's |v|², ignoring any transforms since. */
export const foldSphere = defineFormula({
  name: 'Sphere fold',
  kind: 'transform',
  fields: { limit: defineFloatOption('Limit', 'The value of |v|² above which the fold applies.', 2, [0, 8]) },
  mandelbulb3d: { name: '_SphereFolding1', types: [8] },
  step: ({ v, radius2 }, { limit }, { select }) => ({
    v: select(radius2.lessThan(limit), v, v.mul(limit.mul(2).sub(radius2).div(radius2.max(MIN_DIVISOR)))),
  }),
});
