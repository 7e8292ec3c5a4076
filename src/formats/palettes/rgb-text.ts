// Palette formats with one colour per line: red, green, blue and an optional comment.
import { InputError } from '../../parameters/input-error.ts';
import { formatValue } from '../../parameters/validate.ts';
import type { ImportResult } from '../format.ts';
import { collectWarnings } from '../warnings.ts';
import { createUniformPalette, rgbToHex, isChannel } from './colours.ts';

export const MAP_SIZE = 256;
const MAP_PADDING_COLOUR = rgbToHex([40, 40, 40]);

/** Like Fractint, fills a short colour map with grey. */
export const padMap = (colours: string[]): string[] =>
  Array.from({ length: MAP_SIZE }, (_, index) => colours[index] ?? MAP_PADDING_COLOUR);

const splitLines = (text: string): string[] => text.split('\n').map((line) => line.trim());

/** A line that starts like a colour. Any other line of a map is a comment or a title. */
const NUMERIC_LINE = /^[+-]?\d+($|[\s,.;]+[+-]?\d)/;

const parseChannels = (line: string): number[] | undefined =>
  /^(\d{1,9})\s+(\d{1,9})\s+(\d{1,9})(?![\d.,]?\d)/.exec(line)?.slice(1).map(Number);

const createLineError = (lineIndex: number, line: string): InputError =>
  new InputError(`line ${lineIndex + 1}: expected three numbers from 0 to 255, but found ${formatValue(line)}`);

/** Fractint's .map. Like Fractint, this takes each channel modulo 256. */
export function readFractintMap(text: string): ImportResult {
  const numericLines = [...splitLines(text).entries()].filter(([, line]) => NUMERIC_LINE.test(line));
  const rows = numericLines.slice(0, MAP_SIZE).map(([lineIndex, line]) => {
    const channels = parseChannels(line);
    if (!channels) throw createLineError(lineIndex, line);
    return { lineNumber: lineIndex + 1, channels };
  });
  const colours = rows.map(({ channels }) => rgbToHex(channels.map((channel) => channel % 256)));
  const overflowRow = rows.find(({ channels }) => !channels.every(isChannel));
  const count = numericLines.filter(([, line]) => parseChannels(line)).length;
  const warnings = collectWarnings({
    [`The map ends after ${count} of ${MAP_SIZE} colours; the rest are grey, as in Fractint.`]: count < MAP_SIZE,
    [`The map has ${count} colours; only the first ${MAP_SIZE} are read, as in Fractint.`]: count > MAP_SIZE,
    [`Channels above 255 (first in line ${overflowRow?.lineNumber}) are taken modulo 256, as in Fractint.`]:
      overflowRow !== undefined,
  });
  return { palettes: [createUniformPalette('Fractint map', padMap(colours))], warnings };
}

/** GIMP's .gpl, which Inkscape, Krita and Aseprite write too. Each header line starts a palette. */
export function readGimpPalette(text: string): ImportResult {
  const sections: { name?: string; colours: string[] }[] = [];
  for (const [lineIndex, line] of splitLines(text).entries()) {
    if (/^GIMP\s+Palette/i.test(line)) sections.push({ colours: [] });
    else if (/^Name\s*:/i.test(line)) sections.at(-1)!.name ||= line.slice(line.indexOf(':') + 1);
    else if (!/^($|#|(Columns|Channels)\s*:)/i.test(line)) {
      const channels = parseChannels(line);
      if (!channels?.every(isChannel)) throw createLineError(lineIndex, line);
      sections.at(-1)!.colours.push(rgbToHex(channels));
    }
  }
  const warnings = collectWarnings({ 'Opacity is not carried over.': /^[ \t]*Channels[ \t]*:[ \t]*RGBA/im.test(text) });
  return {
    palettes: sections.map(({ name, colours }) => createUniformPalette(name || 'GIMP palette', colours)),
    warnings,
  };
}
