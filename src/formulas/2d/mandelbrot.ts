import { raiseToPower, type Formula2D } from './formula.ts';

/** z ← zᵖ + c */
export const mandelbrot: Formula2D = {
  name: 'Mandelbrot',
  defaultView: { re: '-0.75', im: '0', radius: '1.25' },
  map: (operations, z, power) => raiseToPower(operations, z, power),
};
