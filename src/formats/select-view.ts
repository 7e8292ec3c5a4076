import { InputError } from '../parameters/input-error.ts';
import { formatValue } from '../parameters/validate.ts';
import { createPreset } from '../presets/preset.ts';
import type { ImportedView, ImportEntry, ImportResult } from './format.ts';

/** The views or palettes of a file, in order. */
export function listEntries(result: ImportResult): Pick<ImportEntry, 'name' | 'error'>[] {
  return 'palettes' in result ? result.palettes : (result.entries ?? [{ name: result.preset.title ?? '' }]);
}

/**
 * Returns the entry whose name or number from 1 is `selector`. Without one, it returns the first that opens, and warns
 * if there are others. A palette is returned with the 2D home view.
 */
export function selectView(result: ImportResult, selector?: string): ImportedView {
  const entries = listEntries(result);
  const index = selector === undefined ? entries.findIndex(({ error }) => !error) : findEntryIndex(entries, selector);
  const { name, error } = entries[index]!;
  if (error) throw new InputError(`entry ${formatValue(name)}: ${error}`);
  const { preset, warnings } =
    'palettes' in result
      ? { ...result, preset: createPreset('mandelbrot', { palette: result.palettes[index] }) }
      : (result.entries?.[index]?.view ?? result);
  if (selector !== undefined || entries.length === 1) return { preset, warnings };
  const selection =
    'palettes' in result
      ? `This is the first of ${entries.length} palettes.`
      : `This is entry ${index + 1} of ${entries.length}, ${formatValue(name)}.`;
  return { preset, warnings: [...warnings, selection] };
}

function findEntryIndex(entries: { name: string }[], selector: string): number {
  const nameIndex = entries.findIndex(({ name }) => name.toLowerCase() === selector.toLowerCase());
  const index = nameIndex < 0 && /^\d+$/.test(selector) ? Number(selector) - 1 : nameIndex;
  if (entries[index]) return index;
  throw new InputError(
    `there is no entry ${formatValue(selector)}: expected a name, or a number from 1 to ${entries.length}`,
  );
}
