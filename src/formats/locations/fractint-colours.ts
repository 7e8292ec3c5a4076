// Fractint's colouring: the iteration count indexes a table of 256 colours, whose first is skipped.
import { range } from 'es-toolkit';
import { InputError } from '../../parameters/input-error.ts';
import { formatValue } from '../../parameters/validate.ts';
import type { Palette } from '../../presets/palette.ts';
import { createUniformPalette, hexToRgb, rgbToHex } from '../palettes/colours.ts';
import { MAP_SIZE, padMap } from '../palettes/rgb-text.ts';
import { collectWarnings } from '../warnings.ts';

const CYCLE_LENGTH = MAP_SIZE - 1;
/** The characters of the 6-bit channel values 0 to 63. */
const CHANNEL_DIGITS = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_`abcdefghijklmnopqrstuvwxyz';
const COLOUR_TOKEN = /<(\d{1,3})>|(#[\da-fA-F]{6})|([\w`]{3})|.+/g;

/** Decodes the value of `colors` to `MAP_SIZE` colours. `<n>` interpolates n colours between its neighbours. */
function decodeColours(text: string): string[] {
  const colours: number[][] = [];
  let gapLength = 0;
  for (const [token, count, hex, digits] of text.matchAll(COLOUR_TOKEN)) {
    if (count && colours.length > 0 && gapLength === 0) {
      gapLength = Number(count);
      continue;
    }
    if (!hex && !digits)
      throw new InputError(`colors: expected three characters per colour, but found ${formatValue(token)}`);
    const end = hex ? hexToRgb(hex) : Array.from(digits!, decodeChannel);
    const start = colours.at(-1) ?? end;
    for (const index of range(1, gapLength + 2))
      colours.push(start.map((from, channel) => Math.round(from + ((end[channel]! - from) * index) / (gapLength + 1))));
    gapLength = 0;
    if (colours.length > MAP_SIZE) throw new InputError(`colors: expected at most ${MAP_SIZE} colours`);
  }
  if (gapLength > 0) throw new InputError('colors: expected a colour after the last <n>');
  return padMap(colours.map(rgbToHex));
}

function decodeChannel(digit: string): number {
  const value = CHANNEL_DIGITS.indexOf(digit);
  return 4 * value + (value >> 4);
}

export function readFractintColouring(
  name: string,
  { colors, logmap = 'no', inside = '1' }: Record<string, string | undefined>,
  maxIterations: number,
): { palette?: Palette; look?: object; warnings: string[] } {
  if (!colors) return { warnings: [] };
  if (colors.startsWith('@'))
    return { warnings: [`The colours are in another file: open ${formatValue(colors.slice(1))} to apply them.`] };
  const colours = decodeColours(colors);
  const isLinear = /^(no?|0)$/.test(logmap);
  const isLogarithmic = /^(y|yes|1|old|-1)$/.test(logmap);
  // Fractint counts one iteration fewer, colour 1 is the first stop, and a band is sampled at its middle.
  const linearMapping = { transfer: 'linear', fit: false, density: 100 / CYCLE_LENGTH, offset: -2.5 / CYCLE_LENGTH };
  const logarithmicMapping = { transfer: 'logarithm', fit: false, density: 1 / Math.log(Math.max(2, maxIterations)) };
  const limitIndex = isLinear ? ((maxIterations - 1) % CYCLE_LENGTH) + 1 : CYCLE_LENGTH;
  const interiorIndex = /^(maxiter|-1)$/.test(inside) ? limitIndex : Number(inside) % MAP_SIZE;
  return {
    palette: createUniformPalette(name, colours.slice(1)),
    look: {
      ...(isLinear ? linearMapping : isLogarithmic ? logarithmicMapping : {}),
      smooth: false,
      relief: { strength: 0 },
      interior: { colour: colours[interiorIndex] },
    },
    warnings: collectWarnings({
      [`logmap=${logmap.slice(0, 20)} is approximated: the palette is fitted to the counts in view.`]:
        !isLinear && !isLogarithmic,
    }),
  };
}
