import { buffalo } from './buffalo.ts';
import { burningShip } from './burning-ship.ts';
import { celtic } from './celtic.ts';
import { mandelbrot } from './mandelbrot.ts';
import { tricorn } from './tricorn.ts';

/** Presets store these keys, so they must not change. */
export const formulas2D = {
  mandelbrot,
  'burning-ship': burningShip,
  tricorn,
  celtic,
  buffalo,
};

export type Formula2DId = keyof typeof formulas2D;
