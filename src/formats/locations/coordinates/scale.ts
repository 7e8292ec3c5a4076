// The size of the view and the iteration limit, from labels whose meaning may depend on the value.
import { LowPrecisionDecimal } from '../../../bignum/decimal.ts';
import { DEFAULT_IMAGE } from '../../../presets/image.ts';
import { MAX_ITERATIONS } from '../../../presets/mandelbrot/fields.ts';
import { collectWarnings } from '../../warnings.ts';
import { zoomToRadius } from '../location.ts';
import { parsePositiveDecimal } from '../values.ts';
import type { Field } from './labels.ts';
import { evaluateNumber, hasAmbiguousSeparator } from './numbers.ts';
import { quoteToken, type Token } from './tokens.ts';

/** In order of precedence: a length needs no convention, and a zoom does. */
const SIZE_FIELDS = ['radius', 'height', 'width', 'zoom', 'scale'] as const;
/** A larger width or height is in pixels. */
const MAX_LENGTH = 10;
/** A smaller `scale` is a length, and a larger one a zoom. */
const MAX_SCALE_LENGTH = 4;

export const isSizeField = (field: Field): boolean => SIZE_FIELDS.some((sizeField) => sizeField === field);

/** A width or a height may be in pixels. */
export const hasSizeField = ({ field }: Token): boolean => field === 'radius' || field === 'zoom' || field === 'scale';

/** An iteration limit is whole, so either separator marks thousands. */
export const readIterations = ({ label, parts }: Token): number => Number(evaluateNumber(label, parts, '.,'));

/** Assigns each `depth` to the zoom or the iteration limit, and drops sizes in pixels. Returns warnings. */
export function resolveAmbiguousFields(tokens: Token[]): string[] {
  const hasField = (field: Field): boolean => tokens.some((token) => token.field === field);
  const [hasSize, hasIterations] = [SIZE_FIELDS.some(hasField), hasField('iterations')];
  return tokens.flatMap((token) => {
    if ((token.field === 'width' || token.field === 'height') && Number(token.text) > MAX_LENGTH)
      token.field = undefined;
    if (token.field !== 'depth') return [];
    const isZoom = hasIterations || (!hasSize && /[e^]/i.test(token.text)) || readIterations(token) > MAX_ITERATIONS;
    token.field = isZoom ? 'zoom' : 'iterations';
    return [`${quoteToken(token)} is taken as the ${isZoom ? 'zoom' : 'iteration limit'}.`];
  });
}

/** `radius` is undefined if `fields` give no size. */
export function readRadius(fields: Partial<Record<Field, Token>>): { radius?: string; warnings: string[] } {
  const [token, ...unusedTokens] = SIZE_FIELDS.flatMap((field) => fields[field] ?? []);
  if (!token) return { warnings: fields.re ? ['The text gives no zoom or radius, so the view is not zoomed in.'] : [] };
  const { field, parts } = token;
  const label = token.label || 'zoom';
  // The coordinates show which character is the decimal separator.
  const hasDecimalComma = [fields.re, fields.im].some((part) => /^\d*,/.test(part?.parts.mantissa ?? ''));
  const value = parsePositiveDecimal(label, evaluateNumber(label, parts, hasDecimalComma ? '.' : ','));
  const isZoom = field === 'zoom' || (field === 'scale' && Number(value) > MAX_SCALE_LENGTH);
  const { width, height } = DEFAULT_IMAGE;
  const lengthInRadii = field === 'height' ? 2 : field === 'width' ? (2 * width) / height : 1;
  const radius = isZoom
    ? zoomToRadius(value)
    : LowPrecisionDecimal.div(value, lengthInRadii).toSignificantDigits(17).toString();
  const warnings = collectWarnings({
    [`${quoteToken(token)} is taken as the ${isZoom ? 'zoom' : 'radius'}.`]: field === 'scale',
    [`${quoteToken(token)} is taken as the width of a 16:9 image.`]: field === 'width',
    [`${quoteToken(token)} is read as ${value}.`]: hasAmbiguousSeparator(parts),
    [`${quoteToken(token)} gives the size of the view, so ${unusedTokens.map(quoteToken).join(' and ')} is ignored.`]:
      unusedTokens.length > 0,
  });
  return { radius, warnings };
}
