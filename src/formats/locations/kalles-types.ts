// Kalles Fraktaler's built-in formulas, by `FractalType`.
import type { Formula2DId } from '../../formulas/2d/index.ts';

/** These take their power from `Power`. */
export const FRACTAL_TYPES: Partial<Record<Formula2DId, number>> = {
  mandelbrot: 0,
  'burning-ship': 1,
  buffalo: 2,
  celtic: 3,
  tricorn: 4,
};

/** These types equal one of `FRACTAL_TYPES` at power 2 when `FactorAR` is 1 and `FactorAI` is 0. */
export const FACTOR_TYPES: Record<number, Formula2DId> = { 52: 'mandelbrot', 69: 'burning-ship' };

/** The types of a fixed power that are one custom step, in Fraktaler 3's opcodes. */
export const OPCODE_TYPES: Record<number, string> = {
  5: 'negy sqr absx',
  6: 'absx negy sqr',
  7: 'absy negy sqr',
  8: 'absx negy sqr absx',
  9: 'absy negy sqr absx',
  10: 'absx store sqr mul absy negy',
  11: 'absx store sqr mul',
  12: 'absy store sqr mul',
  13: 'store sqr mul absy',
  15: 'absy sqr sqr',
  16: 'absx sqr sqr',
  17: 'absx negy sqr sqr',
  18: 'absy sqr sqr absx',
  19: 'absx sqr sqr absx',
  20: 'absx negy sqr sqr absx',
  21: 'sqr sqr absy',
  22: 'negy sqr sqr absx',
  27: 'absx store sqr sqr mul',
  28: 'absx negy store sqr sqr mul',
  29: 'negy store sqr sqr mul absx',
  30: 'absx store sqr sqr mul absy negy',
};

const UNSUPPORTED_TYPE_NAMES: Record<number, string> = {
  14: 'Cubic Quasi Perpendicular',
  23: '4th False Quasi Perpendicular',
  24: '4th False Quasi Heart',
  25: '4th Celtic False Quasi Perpendicular',
  26: '4th Celtic False Quasi Heart',
  31: '5th Quasi Perpendicular',
  32: '5th Quasi Heart',
  33: 'SimonBrot 4th',
  34: '4th Imag Quasi Perpendicular / Heart',
  35: '4th Real Quasi Perpendicular',
  36: '4th Real Quasi Heart',
  37: '4th Celtic Imag Quasi Perpendicular / Heart',
  38: '4th Celtic Real Quasi Perpendicular',
  39: '4th Celtic Real Quasi Heart',
  40: 'SimonBrot 6th',
  41: 'HPDZ Buffalo',
  51: 'SimonBrot2 4th',
};

/** The name of a type that Fractal Studio does not draw, if it is known. */
export const getUnsupportedTypeName = (type: number): string | undefined =>
  UNSUPPORTED_TYPE_NAMES[type] && `${UNSUPPORTED_TYPE_NAMES[type]} (FractalType ${type})`;
