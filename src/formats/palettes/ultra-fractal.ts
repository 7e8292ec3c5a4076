// Ultra Fractal's .ugr: entries `name { gradient: … opacity: … }` of key=value pairs.
import { modulo } from '../../math/scalars.ts';
import { InputError } from '../../parameters/input-error.ts';
import type { Palette } from '../../presets/palette.ts';
import { assertClosed, splitEntries } from '../entries.ts';
import type { ImportResult } from '../format.ts';
import { collectWarnings } from '../warnings.ts';
import { rgbToHex, createPalette } from './colours.ts';

const INDEX_RANGE = 400;

const removeQuotedText = (text: string): string => text.replaceAll(/"[^"]*"/g, '');

export function readGradient(entryName: string, body: string): Palette {
  const name = /\btitle\s*=\s*"([^"]*)"/i.exec(body)?.[1]?.trim() || entryName;
  const settings = removeQuotedText(body).split(/\bopacity\s*:/i)[0]!;
  const stops = Array.from(
    settings.matchAll(/\bindex\s*=\s*(-?\d{1,9})\s+color\s*=\s*(\d{1,10})\b/gi),
    ([, index, colour]) => ({
      position: modulo(Number(index), INDEX_RANGE) / INDEX_RANGE,
      colour: rgbToHex([0, 8, 16].map((shift) => (Number(colour) >> shift) & 255)),
    }),
  );
  if (stops.length !== settings.match(/\bindex\b/gi)?.length) {
    throw new InputError(
      `the gradient ${JSON.stringify(name.slice(0, 80))} is damaged: expected pairs of index= and color=`,
    );
  }
  return createPalette(
    name,
    stops.toSorted((a, b) => a.position - b.position),
  );
}

/** Returns warnings for the settings in the gradient and opacity sections of `body` that a palette cannot hold. */
export function describeGradientLosses(body: string): string[] {
  const settings = removeQuotedText(body);
  return collectWarnings({
    'Smooth gradients are interpolated linearly.': /\bsmooth\s*=\s*yes/i.test(settings),
    'The rotation of a gradient is not carried over: Offset shifts the palette.': /\brotation\s*=\s*-?0*[1-9]/i.test(
      settings,
    ),
    'Opacity is not carried over.': /\bopacity\s*=\s*(?!255\b)\d/i.test(settings),
  });
}

export function readUltraFractalGradients(text: string): ImportResult {
  const entries = splitEntries(text).filter(({ body }) => /\bgradient\s*:/i.test(body));
  entries.forEach(assertClosed);
  if (entries.length === 0) throw new InputError('this Ultra Fractal file has no gradient');
  return {
    palettes: entries.map(({ name, body }) => readGradient(name, body)),
    warnings: describeGradientLosses(entries.map(({ body }) => body).join(' ')),
  };
}
