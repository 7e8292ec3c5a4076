// rust-fractal's .toml, which holds a location, a palette or both.
import { converter, formatHex } from 'culori';
import { chunk, range } from 'es-toolkit';
import { z } from 'zod';
import { validate } from '../../parameters/validate.ts';
import { MAX_PALETTE_STOPS, type Palette } from '../../presets/palette.ts';
import type { ImportResult } from '../format.ts';
import { createPalette, rgbToHex } from '../palettes/colours.ts';
import { collectWarnings } from '../warnings.ts';
import { createLocation, describeIgnoredSettings, zoomSchema, zoomToRadius } from './location.ts';
import { parseToml } from './toml.ts';
import { assertKeysNotMisspelt, parseDecimal } from './values.ts';

const SAMPLES_PER_INTERVAL = 8;
/** At density 1, the studio's linear transfer function repeats the palette after this many iterations. */
const LINEAR_PERIOD = 100;

const coordinateSchema = z.string('expected a number in quotes').optional();
const schema = z.object({
  real: coordinateSchema,
  imag: coordinateSchema,
  zoom: zoomSchema,
  iterations: z.number().default(1000),
  rotate: z.number().default(0),
  image_width: z.number().optional(),
  image_height: z.number().optional(),
  palette: z
    .array(z.int().min(0).max(255))
    .min(3)
    .max(3 * MAX_PALETTE_STOPS)
    .refine(({ length }) => length % 3 === 0, 'expected triples of red, green and blue')
    .optional(),
  palette_iteration_span: z.number().positive().optional(),
  palette_offset: z.number().default(0),
  palette_cyclic: z.boolean().default(true),
  coloring_type: z.string().default('iteration'),
  lighting: z.boolean().optional(),
});

const toOklab = converter('oklab');

/** The Catmull-Rom spline through evenly spaced `values`, at `index` in [0, length − 1]. */
function sampleSpline(values: number[], index: number): number {
  const start = Math.min(Math.floor(index), values.length - 2);
  const [t, b, c] = [index - start, values[start]!, values[start + 1]!];
  const [a, d] = [values[start - 1] ?? 2 * b - c, values[start + 2] ?? 2 * c - b];
  return b + (t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)))) / 2;
}

/** `isClosed` blends the last colour into the first. */
function readPalette(channels: number[], isClosed: boolean): Palette {
  const colours = chunk(channels, 3).map((rgb) => toOklab(rgbToHex(rgb))!);
  if (isClosed || colours.length === 1) colours.push(colours[0]!);
  const intervalCount = colours.length - 1;
  const samplesPerInterval = Math.min(SAMPLES_PER_INTERVAL, Math.floor(MAX_PALETTE_STOPS / intervalCount));
  const stops = range(intervalCount * samplesPerInterval + 1).map((sampleIndex) => {
    const index = sampleIndex / samplesPerInterval;
    const sampleAxis = (axis: 'l' | 'a' | 'b'): number =>
      sampleSpline(
        colours.map((colour) => colour[axis]),
        index,
      );
    const colour = formatHex({ mode: 'oklab', l: sampleAxis('l'), a: sampleAxis('a'), b: sampleAxis('b') });
    return { position: index / intervalCount, colour };
  });
  return createPalette('rust-fractal', stops.slice(0, MAX_PALETTE_STOPS));
}

export function readRustFractal(text: string): ImportResult {
  const table = parseToml(text);
  assertKeysNotMisspelt(Object.keys(table), ['real', 'imag', 'zoom', 'iterations', 'rotate']);
  const { real, imag, image_width: width, image_height: height, ...settings } = validate(schema, table);
  const { palette_iteration_span: span, palette_offset: offset } = settings;
  // rust-fractal closes the gradient when `palette_cyclic` is false.
  const palette = settings.palette && readPalette(settings.palette, !settings.palette_cyclic);
  const isPaletteOnly = palette && real === undefined && imag === undefined;
  const warnings = describeIgnoredSettings(
    collectWarnings({
      coloring_type: settings.coloring_type !== 'iteration',
      lighting: settings.lighting,
      palette_iteration_span: isPaletteOnly && span !== undefined,
      palette_offset: isPaletteOnly && offset !== 0,
    }),
  );
  if (isPaletteOnly) return { palettes: [palette], warnings };
  const hasMapping = palette !== undefined || span !== undefined;
  return createLocation(
    {
      view: {
        re: parseDecimal('real', real ?? '-0.75'),
        im: parseDecimal('imag', imag ?? '0'),
        radius: zoomToRadius(settings.zoom),
        rotation: settings.rotate,
        mirror: true,
      },
      maxIterations: settings.iterations,
      image: width && height ? { width, height } : undefined,
      palette,
      look: hasMapping ? { transfer: 'linear', fit: false, density: LINEAR_PERIOD / (span ?? 100), offset } : {},
    },
    warnings,
  );
}
