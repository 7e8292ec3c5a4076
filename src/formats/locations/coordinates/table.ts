// Coordinates as a table: a row of labels above rows of values, as copied from a web page or saved by a spreadsheet.
import { InputError } from '../../../parameters/input-error.ts';
import { formatValue } from '../../../parameters/validate.ts';
import { MAX_NAME_LENGTH } from '../../entries.ts';
import { BOUND_FIELDS, findField, type Field } from './labels.ts';
import { MAX_TOKEN_COUNT, scanTokens } from './tokens.ts';

const DELIMITERS = ['\t', ';', '|', ','];
/** The first row of labels is among this many first lines, which allows for a title. */
const MAX_HEADER_LINE_COUNT = 10;
const MAX_HEADER_LENGTH = 1000;
/** A spreadsheet's `(0.5)` and `0.5-`. */
const ACCOUNTING_NEGATIVE = /^\( *([\d.,]+(?:e[-+]?\d+)?) *\)$|^([\d.,]+(?:e[-+]?\d+)?)-$/i;
const QUOTED_CELL = /(?:^|[\t;|,]) *"(?:[^"]|"")*"(?= *(?:$|[\t;|,]))/gm;
/** As in "log10 zoom" and "Iterations (1000s)". */
const SCALED_LABEL = /\blog|\b\d/i;

/** The sets of columns that can give a row's position. */
const POSITION_FIELDS: (readonly Field[])[] = [['re', 'im'], BOUND_FIELDS, ['point']];

interface Header {
  /** A space stands for any run of spaces. */
  delimiter: string;
  labels: string[];
  /** Whether each column's label names a field. */
  isField: boolean[];
  /** The columns of one of `POSITION_FIELDS`. */
  coordinateColumns: number[];
}

interface Table {
  /** The lines around the table, such as its title. */
  prose: string;
  /** In `text`, each value follows its label. */
  rows: { text: string; name?: string }[];
}

const isNumeric = (cell = ''): boolean => /^[^a-z#\p{Nd}]*\p{Nd}/iu.test(cell);

/** A delimiter between quotes is part of its cell, and so is a doubled quote. Excel keeps all digits of `="0.5"`. */
function splitCells(row: string, delimiter: string, columnCount = 2): string[] {
  if (delimiter === ' ') {
    // In aligned columns, a single space is part of its cell.
    const cells = row.trim().split(/ {2,}/);
    return cells.length >= columnCount ? cells : row.trim().split(/ +/);
  }
  const cellPattern = new RegExp(`[${delimiter}](?: *=?"((?:[^"]|"")*)"|([^${delimiter}]*))`, 'g');
  return Array.from((delimiter + row).matchAll(cellPattern), ([, quoted, plain]) => (quoted ?? plain!).trim());
}

function parseHeader(line: string): Header | undefined {
  if (line.length > MAX_HEADER_LENGTH || !/[a-z]/i.test(line)) return undefined;
  const delimiter = DELIMITERS.find((character) => line.includes(character)) ?? ' ';
  const labels = splitCells(line.replace(/^# (?=[a-z])/i, ''), delimiter).map((label) => label.replace(/:$/, ''));
  if (labels.some((label) => isNumeric(label) || /[:=]/.test(label))) return undefined;
  const fields = labels.map(findField);
  const isSentence = delimiter === ' ' && !line.trim().includes('  ') && fields.includes(undefined);
  // As in "Julia sets", between two rows.
  const isHeading = new Set(fields.filter(Boolean)).size < 2;
  const coordinateColumns = POSITION_FIELDS.map((group) => group.map((field) => fields.indexOf(field))).find(
    (columns) => !columns.includes(-1),
  );
  if (isSentence || isHeading || !coordinateColumns || coordinateColumns.some((column) => /\b\d/.test(labels[column]!)))
    return undefined;
  return { delimiter, labels, isField: fields.map(Boolean), coordinateColumns };
}

const splitRow = (line: string, { delimiter, labels }: Header): string[] => splitCells(line, delimiter, labels.length);

const hasCoordinateCells = (cells: string[], { coordinateColumns }: Header): boolean =>
  coordinateColumns.every((column) => isNumeric(cells[column])) &&
  (coordinateColumns.length > 1 || scanTokens(cells[coordinateColumns[0]!]!).length === 2);

/** Throws if a coordinate is missing, or if the cells may be under the wrong labels. */
function validateRow(cells: string[], { labels, isField, coordinateColumns }: Header, rowNumber: number): void {
  const emptyColumn = coordinateColumns.find((column) => !isNumeric(cells[column]));
  if (emptyColumn !== undefined) {
    const location = `${formatValue(labels[emptyColumn])} in row ${rowNumber}`;
    throw new InputError(`${location}: expected a number, but found ${formatValue(cells[emptyColumn] ?? '')}`);
  }
  const isShiftedRight = cells.slice(labels.length).some((cell) => /\p{Nd}/u.test(cell));
  const isShiftedLeft =
    cells.length < labels.length && cells.some((cell, column) => !isField[column] && /^\W?\d*[.,]\d+$/.test(cell));
  if (isShiftedRight || isShiftedLeft)
    throw new InputError(`row ${rowNumber}: expected ${labels.length} cells, one per label, but found ${cells.length}`);
  const scaledLabel = labels.find((label, column) => isField[column] && SCALED_LABEL.test(label));
  if (scaledLabel) throw new InputError(`the column ${formatValue(scaledLabel)} is scaled: give its plain values`);
}

/** A name or a note keeps only its words, which can name a formula. */
function labelCells(cells: string[], { labels, isField }: Header): string {
  const removeDigits = (text: string): string => text.replaceAll(/\p{Nd}/gu, '');
  const lines = cells.map((cell, column) => {
    const [label, value] = [labels[column] ?? '', cell.replace(ACCOUNTING_NEGATIVE, '-$1$2')];
    if (isField[column]) return `${label} = ${value}`;
    return `${removeDigits(label)} = ${/^[-+\d.,e]+$/i.test(value) ? value : removeDigits(value)}`;
  });
  return lines.join('\n');
}

const findName = (cells: string[], { isField }: Header): string | undefined =>
  cells.find((cell, column) => !isField[column] && /\p{L}{2}/u.test(cell))?.slice(0, MAX_NAME_LENGTH);

/** A later row of labels applies to the rows below it. Text without a table is all `prose`. */
export function splitTable(text: string): Table {
  const lines = text
    .replaceAll(QUOTED_CELL, (cell) => cell.replaceAll('\n', ' '))
    // A tab at the start of the first line ends an empty label.
    .replace(/^\s*\n/, '')
    .split('\n');
  const proseLines: string[] = [];
  const records: { cells: string[]; header: Header; rowNumber: number }[] = [];
  let [header, headerIndex]: [Header | undefined, number] = [undefined, 0];
  for (const [lineIndex, line] of lines.entries()) {
    // `readCoordinates` rejects a text with that many rows.
    if (header ? records.length > MAX_TOKEN_COUNT : lineIndex >= MAX_HEADER_LINE_COUNT) break;
    const nextHeader = parseHeader(line);
    if (nextHeader) {
      [header, headerIndex] = [nextHeader, lineIndex];
      continue;
    }
    const cells = header ? splitRow(line, header) : [];
    if (cells.length > 1 && cells.some((cell, column) => header!.isField[column] && isNumeric(cell)))
      records.push({ cells, header: header!, rowNumber: lineIndex - headerIndex });
    else proseLines.push(line);
  }
  // Prose can name both parts too, but has no row of values below.
  if (!records.some((record) => hasCoordinateCells(record.cells, record.header))) return { prose: text, rows: [] };
  for (const record of records) validateRow(record.cells, record.header, record.rowNumber);
  const rows = records.map((record) => ({
    text: labelCells(record.cells, record.header),
    name: findName(record.cells, record.header),
  }));
  return { prose: proseLines.join('\n'), rows };
}
