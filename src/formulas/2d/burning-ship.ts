import { raiseToPower, type Formula2D } from './formula.ts';

/** z ← (|Re z| + i·|Im z|)ᵖ + c. With the imaginary axis pointing up, the ship appears upside down. */
export const burningShip: Formula2D = {
  name: 'Burning Ship',
  defaultView: { re: '-0.45', im: '-0.55', radius: '1.35' },
  map: (operations, z, power) => raiseToPower(operations, operations.absRe(operations.absIm(z)), power),
};
