// Coordinates as people paste them from a web page, a forum or a video's description.
import { differenceBy, groupBy, uniqBy } from 'es-toolkit';
import { computeHomeView } from '../../../camera/home-view.ts';
import { formulas2D, type Formula2DId } from '../../../formulas/2d/index.ts';
import { InputError } from '../../../parameters/input-error.ts';
import { formatValue } from '../../../parameters/validate.ts';
import { readEntries } from '../../entries.ts';
import type { ImportedView, ImportResult } from '../../format.ts';
import { createLocation } from '../location.ts';
import { readBounds } from './bounds.ts';
import { BOUND_FIELDS, isBoundField, type Field } from './labels.ts';
import { evaluateNumber } from './numbers.ts';
import { hasSizeField, isSizeField, readIterations, readRadius, resolveAmbiguousFields } from './scale.ts';
import { splitTable } from './table.ts';
import { MAX_TOKEN_COUNT, quoteToken, scanTokens, type Token } from './tokens.ts';

/** Holds two coordinates of `MAX_DECIMAL_DIGITS`. A longer text is not a paste. */
const MAX_TEXT_LENGTH = 2 ** 20;
const MAX_REPORTED_NUMBERS = 5;
const KALLES_ESCAPE_RADIUS = 10_000;

const isCoordinate = ({ field }: Token): boolean => field === 're' || field === 'im';
const isPosition = (token: Token): boolean => isCoordinate(token) || isBoundField(token.field);
const isConstant = ({ label }: Token): boolean => /julia|seed|constant/i.test(label);

export const hasCoordinates = (text: string): boolean =>
  text.length <= MAX_TEXT_LENGTH &&
  !text.includes('\0') &&
  (splitTable(text).rows.length > 0 || scanTokens(text).some(isPosition));

/** What a text says about one location. `constant` is empty, or the two parts of a Julia constant. */
interface LocationSource {
  name?: string;
  tokens: Token[];
  constant: Token[];
  formulaId?: Formula2DId;
}

/** Starts a location at a repeated field, if the current one has a centre and another centre follows. */
function splitLocations(tokens: Token[]): Token[][] {
  const lastCoordinateIndex = tokens.findLastIndex(isPosition);
  const locations: Token[][] = [[]];
  let seenFields = new Set<Field | undefined>();
  for (const [index, token] of tokens.entries()) {
    const hasCentre =
      (seenFields.has('re') && seenFields.has('im')) || BOUND_FIELDS.every((field) => seenFields.has(field));
    const startsLocation = token.field && (seenFields.has(token.field) || /\n\s*\n/.test(token.before));
    if (hasCentre && startsLocation && index < lastCoordinateIndex) {
      locations.push([]);
      seenFields = new Set();
    }
    locations.at(-1)!.push(token);
    seenFields.add(token.field);
  }
  return locations;
}

const mentionsJulia = (text: string): boolean =>
  /\bjulia\b/i.test(text) && !/\b(mandelbrot|embedded|morph\w*)\b/i.test(text);

/** Removes the parts of a Julia constant from `tokens`, and returns them. */
function extractConstant(tokens: Token[], isJulia: boolean): Token[] {
  const coordinates = tokens.filter(isCoordinate);
  const first = coordinates.find((token) => isConstant(token) || (isJulia && /\bc$/i.test(token.label)));
  const index = first ? tokens.indexOf(first) : -1;
  return first?.field === 're' && tokens[index + 1]?.field === 'im' ? tokens.splice(index, 2) : [];
}

function findFormulaId(text: string): Formula2DId | undefined {
  const letters = text.toLowerCase().replaceAll(/[ _-]/g, '').replaceAll('mandelbar', 'tricorn');
  const ids = Object.keys(formulas2D) as Formula2DId[];
  const mentionedIds = ids.filter((id) => letters.includes(id.replaceAll('-', '')));
  return mentionedIds.find((id) => id !== 'mandelbrot') ?? mentionedIds[0];
}

/** Returns the token of each field. Throws if a field has two different values. */
function indexByField(tokens: Token[]): Partial<Record<Field, Token>> {
  const fields: Partial<Record<Field, Token>> = {};
  for (const token of tokens) {
    if (!token.field) continue;
    const { text, label } = (fields[token.field] ??= token);
    if (text !== token.text)
      throw new InputError(
        `${label || token.field}: expected one value, but found ${formatValue(text)} and ${formatValue(token.text)}`,
      );
  }
  return fields;
}

function readLocation({ tokens: allTokens, constant, formulaId = 'mandelbrot' }: LocationSource): ImportedView {
  // Beside a centre and a size, the edges of a rectangle say nothing new.
  const hasView = allTokens.some(isCoordinate) && allTokens.some(hasSizeField);
  const isIgnored = ({ field }: Token): boolean =>
    !field || field === 'ignored' || field === 'point' || (hasView && isBoundField(field));
  const tokens = allTokens.map((token) => (isIgnored(token) ? { ...token, field: undefined } : token));
  const fieldWarnings = resolveAmbiguousFields(tokens);
  const fields = indexByField(tokens);
  const evaluate = (token: Token): string => evaluateNumber(token.label || token.field!, token.parts);
  const evaluateField = (field: Field): number | undefined => fields[field] && Number(evaluate(fields[field]));
  if (!fields.re !== !fields.im) {
    throw new InputError(
      `these coordinates are incomplete: ${quoteToken((fields.re ?? fields.im)!)} has no ${fields.re ? 'imaginary' : 'real'} part with it`,
    );
  }
  for (const token of tokens) assertFullyRead(token);

  const [juliaRe, juliaIm] = constant.map(evaluate);
  const julia = juliaIm === undefined ? undefined : { re: juliaRe!, im: juliaIm };
  const { name } = formulas2D[formulaId];
  const formula = { id: formulaId, power: evaluateField('power') ?? 2 };
  const homeView = computeHomeView({ formula, julia });
  const centre = fields.re && fields.im ? { re: evaluate(fields.re), im: evaluate(fields.im) } : {};
  const bounds = readBounds(fields);
  const { radius = homeView.radius, warnings } = bounds ? { ...bounds, warnings: [] } : readRadius(fields);
  const ignoredTexts = tokens.filter(({ field }) => !field || (bounds && isSizeField(field))).map(quoteToken);
  if (ignoredTexts.length > 0)
    warnings.push(`These numbers are ignored: ${ignoredTexts.slice(0, MAX_REPORTED_NUMBERS).join(', ')}.`);
  if (formulaId !== 'mandelbrot') warnings.push(`The formula is ${name}, which the text mentions.`);
  // With Kalles Fraktaler's keys, the result is that of a .kfr, however the numbers are written.
  const hasKallesKeys = (['re', 'im', 'zoom'] as const).every(
    (field) => fields[field]?.label.toLowerCase() === field && /:\s*$/.test(fields[field].before),
  );
  return createLocation(
    {
      formula,
      julia,
      view: {
        ...homeView,
        ...bounds,
        ...centre,
        radius,
        rotation: evaluateField('rotation') ?? 0,
        mirror: hasKallesKeys,
      },
      maxIterations: fields.iterations && readIterations(fields.iterations),
      escapeRadius: evaluateField('escapeRadius') ?? (hasKallesKeys ? KALLES_ESCAPE_RADIUS : undefined),
    },
    [...fieldWarnings, ...warnings],
  );
}

/** Throws if a number continues with characters that belong to no notation, as in `0.74.3`, `1e` or `1/3`. */
function assertFullyRead({ field, label, text, after }: Token): void {
  const isFraction = field !== 're' && field !== 'im' && /^\/\d/.test(after);
  if (!field || !(isFraction || /^(\.\d|e(?![a-z])| ?[*×] ?[\d(]| ?\^|[a-z]\d)/i.test(after))) return;
  throw new InputError(`${label || field}: expected a number, but found ${formatValue(text + after.split('\n')[0])}`);
}

/** Throws if `texts` have more than `MAX_TOKEN_COUNT` numbers in all. */
function scanTexts(texts: string[]): Token[][] {
  let tokenCount = 0;
  return texts.map((text) => {
    const tokens = scanTokens(text);
    tokenCount += tokens.length;
    if (tokenCount <= MAX_TOKEN_COUNT) return tokens;
    throw new InputError(`this text has more than ${MAX_TOKEN_COUNT} numbers: open only the part with the location`);
  });
}

/** A radius, a zoom and a scale are one setting. */
const getSettingKey = (token: Token): string | undefined => (hasSizeField(token) ? 'size' : token.field);

/** Keeps two different values of a field, so that a row which omits it is rejected as ambiguous. */
const listDefaults = (captionTokens: Token[]): Token[] =>
  Object.values(groupBy(captionTokens, ({ field }) => field ?? '')).flatMap((tokens) =>
    uniqBy(tokens, ({ text }) => text).slice(0, 2),
  );

/** Each row of a table is one location. The text around it supplies whatever a row omits, unless it has a centre. */
function listLocations(text: string): LocationSource[] {
  const { prose, rows } = splitTable(text);
  const [proseTokens, ...rowTokens] = scanTexts([prose, ...rows.map((row) => row.text)]) as [Token[], ...Token[][]];
  const [isJulia, formulaId] = [mentionsJulia(prose), findFormulaId(prose)];
  const constant = extractConstant(proseTokens, isJulia);
  const isCaption = rows.length > 0 && !proseTokens.some(isPosition);
  const proseLocations = isCaption
    ? []
    : splitLocations(proseTokens).map((tokens) => ({ tokens, constant, formulaId }));
  const defaults = isCaption ? listDefaults(proseTokens) : [];
  const rowLocations = rowTokens.map((tokens, index) => {
    const row = rows[index]!;
    const rowConstant = extractConstant(tokens, isJulia || mentionsJulia(row.text));
    return {
      name: row.name,
      tokens: [...tokens, ...differenceBy(defaults, tokens, getSettingKey)],
      constant: rowConstant.length > 0 ? rowConstant : constant,
      formulaId: findFormulaId(row.text) ?? formulaId,
    };
  });
  return [...proseLocations, ...rowLocations];
}

export const readCoordinates = (text: string): ImportResult =>
  readEntries(
    listLocations(text).map((location, index) => ({ ...location, name: location.name ?? `Location ${index + 1}` })),
    readLocation,
  );
