import { raiseToPower, type Formula2D } from './formula.ts';

/** z ← |Re zᵖ| + i·|Im zᵖ| + c */
export const buffalo: Formula2D = {
  name: 'Buffalo',
  defaultView: { re: '-0.75', im: '-0.6', radius: '1.35' },
  map: (operations, z, power) => operations.absRe(operations.absIm(raiseToPower(operations, z, power))),
};
