// Finds the numbers in a text, and the field that the words around each number give it.
import { formatValue } from '../../../parameters/validate.ts';
import { findField, isBoundField, splitWords, type Field } from './labels.ts';
import { normaliseNumbers, NUMBER, type NumberParts } from './numbers.ts';

/** Unlabelled numbers above this are not taken as coordinates. */
const MAX_UNLABELLED_COORDINATE = 4;
const MAX_LABEL_LENGTH = 80;
/** Scanning stops at the first number beyond these, because each label takes tens of microseconds to find. */
export const MAX_TOKEN_COUNT = 10_000;

/** Dates, times, image sizes and list numbers, which are never values. */
const NON_VALUES =
  /\b\d{1,4}([-/])\d\d?\1\d{1,4}\b|\b\d\d?:\d\d(?::\d\d)?\b|(?<![.,\d])\d{2,5} ?[x×] ?\d{2,5}\b(?! ?\^)|^ ?\d\d?[.)] (?=\D)/gm;
/** The clause before a colon or an equals sign. */
const EXPLICIT_LABEL = /([^\n,;.!?&|:=]*)["'*_ ]*(?:[:=≈~]+|->|→)[\s"'*_`$([{<x×≈~]*$/i;
/** The word before a number, as in "zoom 1e10" and "a radius of 2e-10". */
const IMPLICIT_LABEL =
  /([a-z]\w*)(?: ?\([a-z]\))?(?: (?:of|is|at|to|by|level|factor|part|limit|about))*[ "'*`([|,;]*(?:\n ?)?(?:[x×](?= ?$))? ?$/i;
/** The word after a number, as in "5000 iterations". */
const TRAILING_LABEL = /^(?:[x×]| times)? (?:max(?:imum)? )?([a-z]{4,})\b(?! ?[-:=\d])/i;
const LABEL_LIST = /\b(\w+(?: ?, ?\w+)+)[)\]]? ?[:=] ?[([]? ?$/;
const IMAGINARY_SUFFIX = /^ ?[*·]? ?[ij]\b(?! ?[:=]| [a-z]{2,} [a-z])/i;

export interface Token {
  /** The number as written. */
  text: string;
  parts: NumberParts;
  field?: Field;
  label: string;
  /** The text between the previous number and this one. */
  before: string;
  /** The start of the text that follows. */
  after: string;
}

export const quoteToken = ({ label, text }: Token): string => formatValue(`${label} ${text}`.trim());

function findLabel({ before, after }: Pick<Token, 'before' | 'after'>): { label: string; field?: Field } {
  const context = before.replace(/^ ?[ij]\n/, '').slice(-MAX_LABEL_LENGTH);
  const explicitLabel = EXPLICIT_LABEL.exec(context)?.[1]?.trim();
  if (explicitLabel) return { label: explicitLabel, field: findField(explicitLabel) };
  const trailingLabel = TRAILING_LABEL.exec(after)?.[1] ?? '';
  const labels = [IMPLICIT_LABEL.exec(context)?.[1] ?? '', trailingLabel];
  const label = labels.find((candidate) => findField(candidate)) ?? '';
  return { label, field: findField(label) };
}

function scanNumbers(rawText: string): Token[] {
  const text = normaliseNumbers(rawText)
    .replaceAll(NON_VALUES, ' ')
    .replaceAll(/([-+]) ?[ij] ?[*·]? ?([\d.,]*\d(?:e[-+]?\d+)?)/gi, '$1$2i')
    .replaceAll(/(?<=[:=] ?|zoom )x(?=\d)/gi, '')
    .replaceAll(/(?<=(?:zoom|magnification|depth)\W{1,3})e(?=\+?\d)/gi, '1e');
  const matches = text
    .matchAll(NUMBER)
    .take(MAX_TOKEN_COUNT + 1)
    .toArray();
  const getEnd = (match?: RegExpExecArray): number => (match ? match.index + match[0].length : 0);
  return matches.map((match, index) => {
    const before = text.slice(getEnd(matches[index - 1]), match.index);
    const after = text.slice(getEnd(match), getEnd(match) + MAX_LABEL_LENGTH);
    return { text: match[0], parts: { ...match.groups }, before, after, ...findLabel({ before, after }) };
  });
}

/** Gives each number of `xmin, xmax = -2, 1` its own label. */
function distributeBoundLabels(tokens: Token[]): void {
  for (const [index, { before }] of tokens.entries()) {
    const labels = LABEL_LIST.exec(before.slice(-MAX_LABEL_LENGTH))?.[1]!.split(/ ?, ?/) ?? [];
    if (!labels.map(findField).every(isBoundField)) continue;
    for (const [offset, token] of tokens.slice(index, index + labels.length).entries())
      if (offset === 0 || !token.label)
        Object.assign(token, { label: labels[offset], field: findField(labels[offset]!) });
  }
}

/** Whether a token's label is like "(x, y)" or "Re/Im". */
const namesBothParts = ({ field, label, before }: Token): boolean =>
  field === 'im'
    ? /\b(x|re|real)\W+\w+\W*$/i.test(before)
    : field === 're' && splitWords(label).some((word) => findField(word) === 'im');

const isSmall = ({ parts }: Token): boolean =>
  !(parseInt(parts.mantissa!) > MAX_UNLABELLED_COORDINATE) || Number(parts.exponent) < 0;

/** Whether two consecutive numbers are `a + bi`, or a pair such as `(a, b)`. */
function isPoint(first: Token, second: Token, isOnlyContent: boolean): boolean {
  if (/^\s*([-+]\s*)?\(?$/.test(second.before) && IMAGINARY_SUFFIX.test(second.after)) return true;
  if (!/^[\s"']*([,;/|][\s"']*)?$/.test(second.before)) return false;
  if (first.field === 'point' || namesBothParts(first)) return true;
  const hasFraction = [first, second].some(({ text }) => /[.,]/.test(text));
  // In "deep zoom at a, b", the word is not a label.
  const isUnlabelled = !first.field || (first.field === 'zoom' && !second.field);
  return isUnlabelled && isSmall(first) && isSmall(second) && (hasFraction || isOnlyContent);
}

/** Returns the numbers of `text` in order. The two parts of a point get the fields `re` and `im`. */
export function scanTokens(text: string): Token[] {
  const tokens = scanNumbers(text);
  distributeBoundLabels(tokens);
  const hasField = (field: Field): boolean => tokens.some((token) => token.field === field);
  const hasLabelledParts = hasField('re') && tokens.some((token) => token.field === 'im' && !namesBothParts(token));
  const isOnlyContent = tokens.length === 2 && !/[a-z]/i.test(text);
  for (let index = 0; index < tokens.length - 1; index++) {
    const [first, second, third] = tokens.slice(index, index + 3) as [Token, Token, Token?];
    if ((hasLabelledParts && !first.field) || !isPoint(first, second, isOnlyContent)) continue;
    first.field = 're';
    second.field = 'im';
    if (/^\s*-\s*\(?$/.test(second.before)) second.parts.sign = second.parts.sign?.startsWith('-') ? '+' : '-';
    if (third && !third.field && /^ ?[ij]?\)?\s?[,;/|@]?\s?$/.test(third.before)) third.field = 'scale';
    index++;
  }
  const isRealPart = hasField('i') && !hasField('re');
  const imaginaryField = hasField('im') ? undefined : 'im';
  for (const token of tokens) {
    if (token.field === 'r') token.field = isRealPart ? 're' : 'radius';
    else if (token.field === 'i') token.field = imaginaryField;
  }
  return tokens;
}
