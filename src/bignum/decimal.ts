import { Decimal } from 'decimal.js';
import type { FixedComplex } from './wasm/limb-format.ts';

/** For coordinates: sums and products are exact. Never divide with it, as a quotient would get 1e9 digits. */
export const ExactDecimal: Decimal.Constructor = Decimal.clone({ precision: 1e9, toExpNeg: -7, toExpPos: 21 });

/** For lengths: 20 significant digits, at any exponent. */
export const LowPrecisionDecimal: Decimal.Constructor = Decimal.clone({ precision: 20, toExpNeg: -4, toExpPos: 21 });

/** log₂|value|, including values outside the range of f64. */
export function computeLog2(value: Decimal.Value): number {
  const [mantissa, exponent] = new LowPrecisionDecimal(value).abs().toExponential(17).split('e');
  return Math.log2(Number(mantissa)) + Number(exponent) * Math.log2(10);
}

/** 2^log2, to ten digits. */
export function log2ToDecimal(log2: number): Decimal {
  const log10 = log2 * Math.log10(2);
  const exponent = Math.floor(log10);
  return new LowPrecisionDecimal(`${(10 ** (log10 - exponent)).toFixed(9)}e${exponent}`);
}

/** `coordinate + offset`, without the digits that lie more than `guardDigits` below `scale`. */
export function offsetCoordinate(
  coordinate: string,
  offset: Decimal.Value,
  scale: Decimal.Value,
  guardDigits = 12,
): string {
  const decimalPlaces = Math.max(0, guardDigits - new LowPrecisionDecimal(scale).e);
  return new ExactDecimal(coordinate).plus(offset).toDecimalPlaces(decimalPlaces).toString();
}

/** value · 2^bits, rounded towards zero. */
export function decimalToFixed(value: Decimal.Value, bits: number): bigint {
  const [integerPart, fraction = ''] = new ExactDecimal(value).toFixed().split('.');
  return (BigInt(integerPart + fraction) << BigInt(bits)) / 10n ** BigInt(fraction.length);
}

export const complexToFixed = ({ re, im }: { re: string; im: string }, bits: number): FixedComplex => [
  decimalToFixed(re, bits),
  decimalToFixed(im, bits),
];

/** fixed / 2^bits, to the number of decimal places that `bits` resolves. */
export function fixedToDecimal(fixed: bigint, bits: number): string {
  const decimalPlaces = Math.ceil(bits * Math.log10(2));
  return new ExactDecimal(`${(fixed * 10n ** BigInt(decimalPlaces)) >> BigInt(bits)}e-${decimalPlaces}`).toString();
}
