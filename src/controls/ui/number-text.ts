import { roundSignificant } from '../../math/scalars.ts';
import { InputError } from '../../parameters/input-error.ts';

const NUMBER_PATTERN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const GROUPED_PATTERN = /^[+-]?[1-9]\d{0,2}([,\s_])\d{3}(\1\d{3})*(\.\d*)?$/;
/** One separator before three digits: a thousands separator in some locales, and a decimal separator in others. */
const AMBIGUOUS_PATTERN = /^[+-]?[1-9]\d{0,2}([.,])\d{3}$/;

/** Removes the thousands separators from a typed number. Throws an `InputError` if it is invalid or ambiguous. */
export function normaliseNumberText(text: string, isInteger = false): string {
  const trimmedText = text.trim().replaceAll('−', '-');
  const quotedText = `“${trimmedText.slice(0, 40)}”`;
  if (AMBIGUOUS_PATTERN.exec(trimmedText)?.[1] === (isInteger ? '.' : ',')) {
    const interpretations = ['', '.'].map((separator) => Number(trimmedText.replace(/[.,]/, separator)));
    throw new InputError(`${quotedText} is ambiguous: type ${interpretations.join(' or ')}`);
  }
  const digits = GROUPED_PATTERN.test(trimmedText) ? trimmedText.replaceAll(/[,\s_]/g, '') : trimmedText;
  if (!NUMBER_PATTERN.test(digits) || !Number.isFinite(Number(digits))) {
    throw new InputError(`${quotedText} is not a number such as ${isInteger ? '5000 or 2e6' : '1.5 or 2e-3'}`);
  }
  return digits;
}

export const parseNumberText = (text: string, isInteger = false): number =>
  Number(normaliseNumberText(text, isInteger));

/** Removes the binary rounding error of a sum, such as that of 0.1 + 0.2. */
export const roundSum = (value: number): number => roundSignificant(value, 15);

/** The most precise text of at most `maxLength` characters for `value`, in exponent notation where that is needed. */
export function abbreviateNumber(value: number, maxLength: number): string {
  if (String(value).length <= maxLength) return String(value);
  let text = '';
  for (let digitCount = maxLength; digitCount > 0; digitCount--) {
    const rounded = roundSignificant(value, digitCount);
    text = String(rounded).length <= maxLength ? String(rounded) : rounded.toExponential().replace('+', '');
    if (text.length <= maxLength) break;
  }
  return text;
}
