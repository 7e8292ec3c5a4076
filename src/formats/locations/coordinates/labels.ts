// The words that label a number in pasted coordinates.

/** In order of precedence: "escape radius" is not a radius, and "centre x" is not a whole point. */
const FIELD_WORDS = {
  ignored: /^(period|colou?rs?|palette|pixels?|version|seconds?|time|frames?|offset|samples?|min|minimum|skipped)$/,
  escapeRadius: /^(escape|bailout)$/,
  iterations: /^((max)?iter(s|ations?)?|maxit|[in]max|dwell)$/,
  re: /^(re|real|x|x0|cx|cr|cre|centerx|centrex|xcenter|xcentre)$/,
  im: /^(im|imag|img|imaginary|y|y0|cy|ci|cim|centery|centrey|ycenter|ycentre)$/,
  zoom: /^(zoom|zoomed|magnification|magnified|magn?)$/,
  radius: /^(radius|rad)$/,
  height: /^(height|diameter)$/,
  width: /^(width|horizontal)$/,
  /** A zoom or a length, by its value. */
  scale: /^(scale|size|span|range|z)$/,
  /** A zoom or an iteration limit, by its value. */
  depth: /^depth$/,
  rotation: /^(rotation|rotate|rotated|angle)$/,
  power: /^(power|exponent)$/,
  point: /^(c|cent(er|re)(ed|d)?|location|position|point|coord(inate)?s?|julia|seed|constant)$/,
  /** The real part beside an `i`, and otherwise the radius. */
  r: /^r$/,
  i: /^i$/,
};

/** The edges of a rectangle, which give both the centre and the size. */
export const BOUND_FIELDS = ['reMin', 'reMax', 'imMin', 'imMax'] as const;
type BoundField = (typeof BOUND_FIELDS)[number];

export type Field = keyof typeof FIELD_WORDS | BoundField;

export const isBoundField = (field?: Field): field is BoundField => BOUND_FIELDS.includes(field as BoundField);

/** Splits at punctuation and at the capitals of camelCase. */
export const splitWords = (label: string): string[] =>
  label
    .replaceAll(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .match(/[a-z][a-z\d]*/g) ?? [];

const AXIS = '(?<axis>x|re|real|y|im|imag|imaginary)';
const LIMIT = '(?<limit>min|max)(?:imum)?';
/** Matches the last words of a label, as in "xmin", "min x" and "real maximum". */
const BOUND_LABEL = new RegExp(String.raw`\b(?:${AXIS} ?${LIMIT}|${LIMIT} ?${AXIS})$`);

function findBoundField(label: string): BoundField | undefined {
  const { axis, limit } = BOUND_LABEL.exec(splitWords(label).join(' '))?.groups ?? {};
  return axis ? `${FIELD_WORDS.re.test(axis) ? 're' : 'im'}${limit === 'min' ? 'Min' : 'Max'}` : undefined;
}

/** Returns the field that a word of `label` names. A single letter is a label only as the last word, or one of two. */
export function findField(label: string): Field | undefined {
  const words = splitWords(label).filter(
    (word, index, all) => word.length > 1 || index === all.length - 1 || all.length === 2,
  );
  const fields = Object.keys(FIELD_WORDS) as (keyof typeof FIELD_WORDS)[];
  return findBoundField(label) ?? fields.find((field) => words.some((word) => FIELD_WORDS[field].test(word)));
}
