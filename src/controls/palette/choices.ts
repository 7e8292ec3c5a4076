import { isEqual, uniqWith } from 'es-toolkit';
import type { Palette } from '../../presets/palette.ts';
import { builtInPalettes } from '../../presets/palettes.ts';
import { getLibraryPalettes, useLibrary } from '../../state/library.ts';

/** Returns the built-in palettes followed by those in the library, without duplicates. */
export const getPaletteChoices = ({ entries } = useLibrary.getState()): Palette[] =>
  uniqWith([...Object.values(builtInPalettes), ...getLibraryPalettes(entries)], isEqual);

/** Returns the choice after `palette`, cyclically. An edited palette is matched by its name. */
export function getNextPalette(palette: Palette): Palette {
  const choices = getPaletteChoices();
  const exactIndex = choices.findIndex((choice) => isEqual(choice, palette));
  const index = exactIndex >= 0 ? exactIndex : choices.findIndex(({ name }) => name === palette.name);
  return choices[(index + 1) % choices.length]!;
}
