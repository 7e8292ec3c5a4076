import { raiseToPower, type Formula2D } from './formula.ts';

/** z ← |Re zᵖ| + i·Im zᵖ + c */
export const celtic: Formula2D = {
  name: 'Celtic',
  defaultView: { re: '-0.75', im: '0', radius: '1.8' },
  map: (operations, z, power) => operations.absRe(raiseToPower(operations, z, power)),
};
