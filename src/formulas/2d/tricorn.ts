import { raiseToPower, type Formula2D } from './formula.ts';

/** z ← conj(z)ᵖ + c. Conjugation gives the set (p + 1)-fold symmetry. */
export const tricorn: Formula2D = {
  name: 'Tricorn',
  defaultView: { re: '-0.25', im: '0', radius: '1.9' },
  map: (operations, z, power) => raiseToPower(operations, operations.conjugate(z), power),
};
