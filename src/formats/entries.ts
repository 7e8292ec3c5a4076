// Files of named entries `name { body }`, which Fractint and Ultra Fractal share, and the list of a file's views.
import { uniq } from 'es-toolkit';
import { InputError } from '../parameters/input-error.ts';
import type { ImportedView, ImportEntry, ImportResult } from './format.ts';

const MAX_ENTRY_COUNT = 10_000;
export const MAX_NAME_LENGTH = 200;
const MAX_REPORTED_REASONS = 3;

export interface TextEntry {
  name: string;
  /** Without comments, and with continued lines joined. */
  body: string;
  /** False if the text ends, or the next entry starts, before the closing brace. */
  isClosed: boolean;
}

/** Removes `;` comments, and joins each line that ends in a backslash to the next without its indent. */
export const normaliseEntryText = (text: string): string =>
  text.replaceAll(/("[^"\n]*")|;.*/g, '$1').replaceAll(/\\[ \t]*\n\s*/g, '');

/** Ignores the text between entries, and braces in quotes. */
export function splitEntries(text: string): TextEntry[] {
  const entries: TextEntry[] = [];
  let pendingText = '';
  for (const [token] of normaliseEntryText(text).matchAll(/"[^"\n]*"|[{}"]|[^"{}]+/g)) {
    const lastEntry = entries.at(-1);
    if (token === '{') entries.push({ name: getLastLine(pendingText), body: '', isClosed: false });
    else if (lastEntry && !lastEntry.isClosed) {
      if (token === '}') lastEntry.isClosed = true;
      else lastEntry.body += token;
    }
    pendingText = token === '{' || token === '}' ? '' : pendingText + token;
  }
  return entries;
}

function getLastLine(text: string): string {
  const trimmed = text.trimEnd();
  const line = trimmed.slice(trimmed.lastIndexOf('\n') + 1).trim();
  return line.slice(0, MAX_NAME_LENGTH);
}

export function assertClosed({ isClosed }: TextEntry): void {
  if (!isClosed) throw new InputError('the entry is cut short: a closing } is missing');
}

/** Returns the first of `sources` that opens, with the list of all if there are several. Throws if none opens. */
export function readEntries<Source extends { name: string }>(
  sources: Source[],
  readView: (source: Source) => ImportedView,
): ImportResult {
  if (sources.length === 0) throw new InputError('this file has no entry with a view');
  if (sources.length === 1) return readView(sources[0]!);
  if (sources.length > MAX_ENTRY_COUNT)
    throw new InputError(`this file has ${sources.length} entries; the maximum is ${MAX_ENTRY_COUNT}`);
  const entries = sources.map((source): ImportEntry => {
    try {
      return { name: source.name, view: readView(source) };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { name: source.name, error: error.message };
    }
  });
  const firstView = entries.find(({ view }) => view)?.view;
  if (firstView) return { ...firstView, entries };
  const reasons = uniq(entries.map(({ error }) => error!)).slice(0, MAX_REPORTED_REASONS);
  throw new InputError(`none of its ${entries.length} entries opens: ${reasons.join('; ')}`);
}
