// The parsing and validation of keys and numbers for the location readers.
import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import { LowPrecisionDecimal } from '../../bignum/decimal.ts';
import { defineDecimal } from '../../parameters/decimal.ts';
import { InputError } from '../../parameters/input-error.ts';
import { formatValue, validate } from '../../parameters/validate.ts';
import { createMissingFormulaError } from './step-sequence.ts';

const decimalSchema = defineDecimal({ label: '', help: '', default: '0' }).schema;

/** Returns `text` with every digit, or throws an error that names `key`. */
export const parseDecimal = (key: string, text: string): string =>
  validate(z.object({ [key]: decimalSchema }), { [key]: text })[key]!;

export function parsePositiveDecimal(key: string, text: string): string {
  const value = parseDecimal(key, text);
  if (new LowPrecisionDecimal(value).gt(0)) return value;
  throw new InputError(`${key}: expected a number above 0, but found ${formatValue(text)}`);
}

export const parseNumber = (key: string, text: string): number => Number(parseDecimal(key, text));

/** Parses numbers that are separated by slashes. A missing or empty one is taken from `defaults`. */
export function parseDecimalList(key: string, text: string | undefined, defaults: string[]): string[] {
  const parts = text?.split('/') ?? [];
  return defaults.map((defaultValue, index) => parseDecimal(key, parts[index] || defaultValue));
}

/** Throws if one of `expectedKeys` is absent and another key is within a small edit distance. `actualKeys` are in lower case. */
export function assertKeysNotMisspelt(actualKeys: string[], expectedKeys: string[]): void {
  for (const expectedKey of expectedKeys.filter((key) => !actualKeys.includes(key.toLowerCase()))) {
    const maxDistance = expectedKey.length > 6 ? 2 : 1;
    const similarKey = actualKeys.find((key) => distance(key, expectedKey.toLowerCase()) <= maxDistance);
    if (similarKey) throw new InputError(`unknown key ${formatValue(similarKey)}: expected ${expectedKey}`);
  }
}

/** Returns the real part of a complex power. `name` is the formula's name in the file. */
export function parseRealPower(name: string, re: string, im = '0'): number {
  if (Number(im) === 0) return Number(re);
  throw createMissingFormulaError(`${name} of power ${Number(re)}/${Number(im)}`);
}

/** Throws unless the starting z, given by `key`, is 0. */
export function assertZeroStart(name: string, key: string, parts: string[]): void {
  if (parts.some((part) => !new LowPrecisionDecimal(part).isZero()))
    throw createMissingFormulaError(`${name} with a starting z other than 0 (${key})`);
}
