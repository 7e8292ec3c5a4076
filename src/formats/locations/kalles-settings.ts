import { InputError } from '../../parameters/input-error.ts';
import { formatValue } from '../../parameters/validate.ts';
import { MIN_DISTINCTIVE_LENGTH, MIN_WRAP_WIDTH } from './coordinates/numbers.ts';

/** The lines that can continue a value which a forum or a mail program has wrapped, by key. */
const COORDINATE_FRAGMENT = /^[+−-]?[\d\s.]*(e[+−-]?\d*)?$/i;
const FRAGMENTS = new Map([
  ['re', COORDINATE_FRAGMENT],
  ['im', COORDINATE_FRAGMENT],
  ['colors', /^[\d\s,]+$/],
]);

/** The characters of a value that hold any exponent. Scanning all of it for each line would take quadratic time. */
const ENDING_LENGTH = 16;

/** A second occurrence of one of these keys starts another location. */
const UNIQUE_KEYS = ['re', 'im', 'colors'];
const LOCATION_KEYS = [...UNIQUE_KEYS, 'zoom', 'iterations', 'fractaltype', 'power'];

interface Entry {
  /** In lower case. */
  key: string;
  value: string;
  /** The last `ENDING_LENGTH` characters of `value`. */
  ending: string;
  /** The index of its paragraph, counted by blank lines. */
  paragraph: number;
  /** The paragraph of the last line that continued `value`. */
  endParagraph: number;
  /** A line of digits that follows `value` and is not part of it. */
  strayLine?: string;
}

function isContinuation(
  { key, value, ending, paragraph, endParagraph }: Entry,
  line: string,
  lineParagraph: number,
): boolean {
  if (key === 'colors' && line.includes(',')) return true;
  const isIncomplete = /(^|[e.+−-])$/i.test(ending);
  if (isIncomplete) return true;
  const hasExponent = /e/i.test(ending);
  if (hasExponent || /^[+−-]|\./.test(line)) return false;
  if (line.length >= MIN_DISTINCTIVE_LENGTH) return value.length >= MIN_DISTINCTIVE_LENGTH;
  const isDoubleSpaced = endParagraph > paragraph;
  return value.length >= MIN_WRAP_WIDTH && (lineParagraph === endParagraph || isDoubleSpaced);
}

function parseEntries(text: string): Entry[] {
  const entries: Entry[] = [];
  let currentEntry: Entry | undefined;
  for (const [paragraph, lines] of text.split(/\n\s*\n/).entries()) {
    for (const line of lines.split('\n').map((untrimmed) => untrimmed.trim())) {
      const colon = line.indexOf(':');
      if (colon >= 0) {
        const [key, value] = [line.slice(0, colon).trim().toLowerCase(), line.slice(colon + 1).trim()];
        entries.push(
          (currentEntry = { key, value, ending: value.slice(-ENDING_LENGTH), paragraph, endParagraph: paragraph }),
        );
      } else if (line && currentEntry) {
        const isFragment = FRAGMENTS.get(currentEntry.key)?.test(line);
        if (isFragment && isContinuation(currentEntry, line, paragraph)) {
          currentEntry.value += line;
          currentEntry.ending = (currentEntry.ending + line).slice(-ENDING_LENGTH);
          currentEntry.endParagraph = paragraph;
          continue;
        }
        if (isFragment) currentEntry.strayLine = line;
        currentEntry = undefined;
      }
    }
  }
  return entries.filter(({ value }) => value);
}

/** The number of leading entries that belong to the first location. */
function countFirstLocation(entries: Entry[]): number {
  const findRepeat = (keys: string[]): number => {
    const seenKeys = new Set<string>();
    return entries.findIndex(({ key }) => keys.includes(key) && seenKeys.size === seenKeys.add(key).size);
  };
  if (findRepeat(UNIQUE_KEYS) < 0) return entries.length;
  const repeatIndex = findRepeat(LOCATION_KEYS);
  const paragraphStart = entries.findIndex(({ paragraph }) => paragraph === entries[repeatIndex]!.paragraph);
  const isSharedParagraph = entries.slice(paragraphStart, repeatIndex).some(({ key }) => key === 're' || key === 'im');
  return isSharedParagraph || paragraphStart === 0 ? repeatIndex : paragraphStart;
}

/** The `Key: value` lines of a Kalles Fraktaler file. Keys match in any case, and an empty value counts as none. */
export class KfrSettings {
  /** Warnings for the ignored parts of the text. */
  readonly warnings: string[];
  private readonly entries: Map<string, Entry[]>;

  constructor(text: string) {
    const allEntries = parseEntries(text);
    const entries = allEntries.slice(0, countFirstLocation(allEntries));
    this.entries = Map.groupBy(entries, ({ key }) => key);
    this.warnings = entries.flatMap(({ strayLine }) =>
      strayLine ? `The line ${formatValue(strayLine)} has no key, and is ignored.` : [],
    );
    if (entries.length < allEntries.length)
      this.warnings.push('The text holds more than one location or palette: this is the first.');
  }

  /** The keys whose value starts like a number, in lower case. */
  listNumericKeys(): string[] {
    return [...this.entries].filter(([, [entry]]) => /^[-−+.\d]/.test(entry!.value)).map(([key]) => key);
  }

  getText(key: string): string | undefined {
    const [value, conflictingValue] = new Set(this.entries.get(key.toLowerCase())?.map((entry) => entry.value));
    if (conflictingValue === undefined) return value;
    throw new InputError(
      `${key}: expected one value, but found ${formatValue(value)} and ${formatValue(conflictingValue)}`,
    );
  }

  has(key: string): boolean {
    return this.getText(key) !== undefined;
  }

  getNumber(key: string, defaultValue = 0): number {
    const value = Number(this.getText(key)?.replace('−', '-') ?? defaultValue);
    if (!Number.isFinite(value))
      throw new InputError(`${key}: expected a number, but found ${formatValue(this.getText(key))}`);
    return value;
  }

  isEnabled(key: string, defaultValue = false): boolean {
    return this.getNumber(key, Number(defaultValue)) !== 0;
  }
}
