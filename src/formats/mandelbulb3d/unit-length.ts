import { getSingleMandelbox, type Shape } from '../../formulas/3d/shape.ts';

/** Lengths in the file are the studio's divided by this. */
export const getUnitLength = (shape: Shape): number => Math.sqrt(getSingleMandelbox(shape)?.fixedRadius2 ?? 1);
