// Numbers as people write them: with digit groups, a decimal comma, a power or a multiplier such as "million".
import { LowPrecisionDecimal } from '../../../bignum/decimal.ts';
import { InputError } from '../../../parameters/input-error.ts';
import { formatValue } from '../../../parameters/validate.ts';
import { parseDecimal } from '../values.ts';

const SUPERSCRIPTS = /[⁺⁻]?[⁰¹²³⁴-⁹]+/g;
/** A shorter run of digits on the next line may be a year or a post number. */
export const MIN_DISTINCTIVE_LENGTH = 9;
/** Text is not wrapped at fewer characters than this. */
export const MIN_WRAP_WIDTH = 20;

/** A long fraction, then runs of digits that do not start another number, a list item or a labelled value. */
const WRAPPED_FRACTION =
  /[.,]\d{9,}(?:\s+\d+(?![\d^x×]|[.,/:-]\d|[.)] [a-z]|e\+?\d| (?:iter|zoom|times)\w*(?! ?[:=\w])))+/gi;
const ROUND_NUMBER = /^[1-9]\d?000+$/;

const MULTIPLIER_EXPONENTS: Record<string, number> = { k: 3, thousand: 3, m: 6, million: 6, billion: 9, trillion: 12 };

const INTEGER_GROUPS = String.raw`[1-9]\d{0,2}(?:(?:,\d{3})+(?:\.\d+)?|(?:\.\d{3}){2,}(?:,\d+)?|\.\d{3},\d{1,2}|(?:[ '’_]\d{3})+(?:[.,]\d+)?)`;
const FRACTION_GROUPS = String.raw`\d*(?:\.\d{3}(?:,\d{3})+(?:,\d{1,2})?|[.,](?:\d{3}(?:[ _]\d{3}){2,}(?:[ _]\d{1,2})?|\d{5}(?:[ _]\d{5})+(?:[ _]\d{1,4})?))`;
const MANTISSA = String.raw`(?:${FRACTION_GROUPS}|${INTEGER_GROUPS}|\d+,\d+)(?!\.?\d)|\d*\.\d+|\d+(?:\.(?=e))?`;
const POWER = String.raw`[({]?(?<power>[-+]?\d+(?:\.\d+)?)[)}]?`;

/** Matches one number, whose named groups `evaluateNumber` reads. */
export const NUMBER = new RegExp(
  String.raw`(?<sign>[-+] ?)?(?<![\w.])(?<mantissa>${MANTISSA})` +
    String.raw`(?: ?e(?: ?(?=[-+]))?(?<exponent>[-+]?\d+)|(?: ?[x×*·⋅] ?(?<base>10|2))? ?\^ ?${POWER})?` +
    String.raw`(?:(?<multiplier>[km]| (?:thousand|million|billion|trillion))\b)?`,
  'gi',
);

/** Converts typographic and LaTeX signs to ASCII, and joins the digits of a wrapped fraction. */
export function normaliseNumbers(text: string): string {
  return text
    .replaceAll(SUPERSCRIPTS, (digits) => `^${digits}`)
    .normalize('NFKC')
    .replaceAll(/[−‐-―]/g, '-')
    .replaceAll(/\\ *\n\s*|\p{Cf}/gu, '')
    .replaceAll(/[^\S\n]+/g, ' ')
    .replaceAll(/\\(times|cdot)/g, '×')
    .replaceAll(/(?<=\d) ?\*\* ?(?=[-\d])/g, '^')
    .replaceAll(WRAPPED_FRACTION, joinWrappedDigits);
}

function joinWrappedDigits(fraction: string): string {
  const [firstRun, ...parts] = fraction.split(/(\s+)/) as [string, ...string[]];
  let [digits, previousRun] = [firstRun, firstRun];
  for (let index = 0; index < parts.length; index += 2) {
    const [separator, run] = [parts[index]!, parts[index + 1]!];
    const isLongRun = run.length >= MIN_DISTINCTIVE_LENGTH;
    const followsFullLine = previousRun.length >= MIN_WRAP_WIDTH && separator.split('\n').length === 2;
    const endsGroups = index > 0 && separator === parts[index - 2] && run.length <= previousRun.length;
    if (ROUND_NUMBER.test(run) || !(isLongRun || followsFullLine || endsGroups))
      return digits + parts.slice(index).join('');
    digits += run;
    previousRun = run;
  }
  return digits;
}

export type NumberParts = Record<string, string | undefined>;

/** Whether the one separator in the mantissa could mark either thousands or a fraction, as in 1,500. */
export const hasAmbiguousSeparator = ({ mantissa, exponent, power, multiplier }: NumberParts): boolean =>
  /^[1-9]\d{0,2}[.,]\d{3}$/.test(mantissa!) && !(exponent ?? power ?? multiplier);

function removeGroupSeparators(parts: NumberParts, thousandsSeparators: string): string {
  const mantissa = parts.mantissa!.replaceAll(/[ '’_]/g, '');
  const separators = mantissa.match(/[.,]/g) ?? [];
  const [first, last] = [separators[0], separators.at(-1)];
  const isInteger =
    separators.length > 1 ? first === last : hasAmbiguousSeparator(parts) && thousandsSeparators.includes(first!);
  if (isInteger || !first) return mantissa.replaceAll(/[.,]/g, '');
  const hasFractionGroups = /^\d*\.\d{3}(,\d{3})+(,\d{1,2})?$/.test(mantissa);
  const pointIndex = hasFractionGroups ? mantissa.indexOf('.') : mantissa.lastIndexOf(last!);
  return [mantissa.slice(0, pointIndex) || '0', mantissa.slice(pointIndex)]
    .map((part) => part.replaceAll(/[.,]/g, ''))
    .join('.');
}

/**
 * Returns a match of `NUMBER` as a decimal, with every digit unless it is a power of another base than 10. An ambiguous
 * separator marks thousands if it is in `thousandsSeparators`. An error names `label`.
 */
export function evaluateNumber(label: string, parts: NumberParts, thousandsSeparators = ''): string {
  const { sign, exponent, base, power, multiplier = '' } = parts;
  const mantissa = removeGroupSeparators(parts, thousandsSeparators);
  const signText = sign?.startsWith('-') ? '-' : '';
  const isPowerOfTen = base === '10' && /^[-+]?\d+$/.test(power!);
  if (power && !isPowerOfTen) {
    if (Math.abs(Number(power)) > 1e6)
      throw new InputError(`${label}: the exponent ${formatValue(power)} is too large`);
    const value = LowPrecisionDecimal.pow(base ?? LowPrecisionDecimal.mul(mantissa, 1), power).mul(base ? mantissa : 1);
    return parseDecimal(label, signText + value.toString());
  }
  const totalExponent = Number(exponent ?? power ?? 0) + (MULTIPLIER_EXPONENTS[multiplier.trim().toLowerCase()] ?? 0);
  return parseDecimal(label, `${signText}${mantissa}${totalExponent === 0 ? '' : `e${totalExponent}`}`);
}
