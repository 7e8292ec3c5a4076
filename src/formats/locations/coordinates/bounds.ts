// A view that is given by the edges of a rectangle.
import { ExactDecimal, LowPrecisionDecimal } from '../../../bignum/decimal.ts';
import { InputError } from '../../../parameters/input-error.ts';
import { DEFAULT_IMAGE } from '../../../presets/image.ts';
import { BOUND_FIELDS, type Field } from './labels.ts';
import { evaluateNumber } from './numbers.ts';
import { quoteToken, type Token } from './tokens.ts';

const BOUND_NAMES = { reMin: 'xmin', reMax: 'xmax', imMin: 'ymin', imMax: 'ymax' };

/** Returns the smallest 16:9 view that contains the rectangle, or undefined if `fields` have none of its edges. */
export function readBounds(
  fields: Partial<Record<Field, Token>>,
): { re: string; im: string; radius: string } | undefined {
  const [givenToken] = BOUND_FIELDS.flatMap((field) => fields[field] ?? []);
  if (!givenToken) return undefined;
  const [left, right, bottom, top] = BOUND_FIELDS.map((field) => {
    const token = fields[field];
    if (token) return new ExactDecimal(evaluateNumber(token.label, token.parts));
    throw new InputError(
      `these coordinates are incomplete: ${quoteToken(givenToken)} has no ${BOUND_NAMES[field]} with it`,
    );
  });
  const [width, height] = [right!.minus(left!).abs(), top!.minus(bottom!).abs()];
  if (width.isZero() && height.isZero()) throw new InputError('expected a rectangle, but its edges are one point');
  const heightForWidth = LowPrecisionDecimal.mul(width, DEFAULT_IMAGE.height / DEFAULT_IMAGE.width);
  return {
    re: left!.plus(right!).mul(0.5).toString(),
    im: bottom!.plus(top!).mul(0.5).toString(),
    radius: LowPrecisionDecimal.max(height, heightForWidth).div(2).toSignificantDigits(17).toString(),
  };
}
