import { z } from 'zod';
import type { Declaration } from './declare.ts';
import type { DecimalParameter } from './parameter.ts';
import { memoizeLast } from './memoize.ts';

/** Twice the digits that locate a pixel at the minimum radius. */
export const MAX_DECIMAL_DIGITS = 200_000;

const DECIMAL = /^[+-]?(\d+(?:\.\d*)?|\.\d+)(?:[eE]([+-]?\d+))?$/;
export const DECIMAL_PATTERN = DECIMAL.source;

/** Returns the validation error of a syntactically valid decimal, or `undefined`. */
type Validator = (value: string) => string | undefined;

function getSyntaxError(value: string): string | undefined {
  const [, mantissa, exponent = 0] = DECIMAL.exec(value) ?? [];
  if (!mantissa) return 'expected a decimal number such as "-0.75" or "1e-30"';
  if (mantissa.replace('.', '').length > MAX_DECIMAL_DIGITS) return `has more than ${MAX_DECIMAL_DIGITS} digits`;
  return Math.abs(Number(exponent)) > MAX_DECIMAL_DIGITS ? `has an exponent beyond ±${MAX_DECIMAL_DIGITS}` : undefined;
}

/**
 * Removes whitespace from a long fractional part, as published coordinates are often wrapped. In a short one it more
 * likely separates two numbers.
 */
const joinDigitGroups = (text: string): string =>
  text.replace(/\.[\d\s]{24,}/, (digits) => digits.replaceAll(/\s/g, ''));

export function defineDecimal(declaration: Declaration<string> & { getError?: Validator }): DecimalParameter {
  const parseText = memoizeLast((text) => {
    // Numbers copied from a web page or a paper often carry a typographic minus.
    const normalised = joinDigitGroups(text.trim().replaceAll('−', '-'));
    return { normalised, message: getSyntaxError(normalised) ?? declaration.getError?.(normalised) };
  });
  const schema = z
    .union([z.string(), z.number()], 'expected a decimal number in quotes')
    .transform((value, context) => {
      const { normalised, message } = parseText(String(value));
      if (message) context.addIssue({ code: 'custom', message, input: value });
      return normalised;
    })
    .default(declaration.default);
  return { ...declaration, kind: 'decimal', schema };
}
