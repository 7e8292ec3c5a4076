import type { Decimal } from 'decimal.js';
import { ExactDecimal, decimalToFixed, computeLog2, LowPrecisionDecimal } from '../../../bignum/decimal.ts';
import { BLOCK_BITS, interleaveLimbs, fixedToLimbs, type NumberFormat } from '../../../bignum/gpu/format.ts';
import { toExactDecimals } from '../../../formulas/2d/formula.ts';
import { getEscapeRadius, groupSteps, resolveIteration } from '../../../formulas/2d/iteration-spec.ts';
import { CONSTANTS } from '../../../materials/mandelbrot/exact/program.ts';
import type { Size } from '../../../math/geometry.ts';
import { ParameterError } from '../../../parameters/parameter-error.ts';
import { getViewTransform } from '../../../camera/navigation.ts';
import type { MandelbrotPreset } from '../../../presets/preset.ts';

/** At a higher precision, one iteration could exceed the GPU watchdog's timeout. */
const MAX_BITS = 2 ** 15;

/** Bits below the pixel size, for the accumulated rounding error of 2³¹ iterations. */
const GUARD_BITS = 64;

export interface FrameConstants {
  /** The length of every arbitrary-precision number, in blocks of `BLOCK_BITS`. */
  blocks: number;
  /** The first rows of the engine's memory. */
  words: Int32Array;
  /** A pixel's steps to the right and upwards, as `mantissa · 2^exponent`. */
  pixel: { mantissa: number[]; exponent: number };
}

export function computeFrameConstants(
  preset: MandelbrotPreset,
  { width, height }: Size,
  format: NumberFormat,
): FrameConstants {
  const { view, julia } = preset;
  const { steps, maxPower } = resolveIteration(preset);
  const pixelSize = LowPrecisionDecimal.mul(view.radius, 2).div(height);
  const log2Pixel = computeLog2(pixelSize);
  // A Julia orbit that passes the critical point raises the distances between pixels to the formula's power.
  const bits = Math.ceil(Math.max(0, Math.abs(view.stretch) - log2Pixel) * (julia ? maxPower : 1)) + GUARD_BITS;
  if (bits > MAX_BITS) {
    throw new ParameterError(
      ['view', 'radius'],
      `the exact engine stops at ${MAX_BITS} bits, and this view needs ${bits}`,
    );
  }
  const blocks = 1 + Math.ceil(bits / BLOCK_BITS);

  const [xx, xy, yx, yy] = getViewTransform(view);
  const scaleByPixel = (pixels: number): Decimal => ExactDecimal.mul(pixelSize, pixels);
  const computeCorner = (centre: string, right: number, up: number): Decimal =>
    ExactDecimal.sum(centre, scaleByPixel(right).mul(-width / 2), scaleByPixel(up).mul(height / 2));
  const values: Record<keyof typeof CONSTANTS, Decimal.Value[]> = {
    corner: [computeCorner(view.re, xx, xy), computeCorner(view.im, yx, yy)],
    right: [scaleByPixel(xx), scaleByPixel(yx)],
    down: [scaleByPixel(-xy), scaleByPixel(-yy)],
    julia: [julia?.re ?? 0, julia?.im ?? 0],
    escapeRadius: [getEscapeRadius(preset)],
  };
  // Converts at twice the length, so that a small pixel step keeps all its digits in floating point.
  const numbers = Object.keys(CONSTANTS)
    .flatMap((name) => values[name as keyof typeof CONSTANTS])
    .concat(groupSteps(steps).flatMap(({ step }) => toExactDecimals(step.rotation ?? [1, 0])))
    .map((value) => fixedToLimbs(decimalToFixed(value, 2 * blocks * BLOCK_BITS), 2 * blocks, format, blocks));

  const exponent = Math.floor(log2Pixel);
  const mantissa = [xx, yx, xy, yy].map((entry) => entry * 2 ** (log2Pixel - exponent));
  return { blocks, words: interleaveLimbs(numbers, blocks), pixel: { mantissa, exponent } };
}
