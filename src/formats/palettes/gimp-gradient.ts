// GIMP's .ggr: a header, a segment count, and one line per segment.
import { convertHsvToRgb, convertRgbToHsv, formatHex, type Rgb } from 'culori';
import { clamp, range } from 'es-toolkit';
import { lerp } from '../../math/scalars.ts';
import { InputError } from '../../parameters/input-error.ts';
import { formatValue } from '../../parameters/validate.ts';
import { MAX_PALETTE_STOPS, type Palette } from '../../presets/palette.ts';
import type { ImportResult } from '../format.ts';
import { collectWarnings } from '../warnings.ts';
import { createPalette, createUniformPalette } from './colours.ts';

const [LINEAR_CURVE, STEP_CURVE] = [0, 5];
const [RGB_MODE, RISING_HUE_MODE, FALLING_HUE_MODE] = [0, 1, 2];
const EPSILON = 1e-10;
/** The number of intervals in which a nonlinear segment is sampled, if it spans the whole gradient. */
const SAMPLES_PER_UNIT = 192;
const MIN_SAMPLE_COUNT = 8;

interface Segment {
  left: number;
  right: number;
  /** Where the blend factor is ½, as a fraction of the segment. */
  middle: number;
  colours: [Rgb, Rgb];
  curve: number;
  mode: number;
  isOpaque: boolean;
  usesCurrentColours: boolean;
}

/** Piecewise linear through (0, 0), (middle, ½) and (1, 1). */
const computeLinearFactor = (t: number, middle: number): number =>
  t <= middle ? t / (2 * middle) : 1 - (1 - t) / (2 * (1 - middle));

/** The blend factor at `t` in [0, 1], by curve number. */
const CURVES: ((t: number, middle: number) => number)[] = [
  computeLinearFactor,
  (t, middle) => t ** (Math.log(0.5) / Math.log(middle)),
  (t, middle) => (1 - Math.cos(Math.PI * computeLinearFactor(t, middle))) / 2,
  (t, middle) => Math.sqrt(1 - (1 - computeLinearFactor(t, middle)) ** 2),
  (t, middle) => 1 - Math.sqrt(1 - computeLinearFactor(t, middle) ** 2),
  (t, middle) => Number(t >= middle),
];

function parseSegment(line: string, lineNumber: number): Segment {
  const values = line.split(/\s+/).map(Number);
  const [left = NaN, middle = NaN, right = NaN] = values;
  const [curve = 0, mode = 0, ...flags] = values.slice(11);
  const isOrdered = left >= 0 && left <= right && right <= 1 + 1e-6;
  const hasValidTypes = curve in CURVES && [RGB_MODE, RISING_HUE_MODE, FALLING_HUE_MODE].includes(mode);
  if (![13, 15].includes(values.length) || !values.every(Number.isFinite) || !isOrdered || !hasValidTypes) {
    throw new InputError(
      `line ${lineNumber}: expected three positions from 0 to 1, two RGBA colours, a curve and a colour mode, but found ${formatValue(line)}`,
    );
  }
  const getColour = (index: number): Rgb => ({
    mode: 'rgb',
    r: values[index]!,
    g: values[index + 1]!,
    b: values[index + 2]!,
  });
  return {
    left: Math.min(left, 1),
    right: Math.min(right, 1),
    middle: clamp((middle - left) / (right - left) || 0, EPSILON, 1 - EPSILON),
    colours: [getColour(3), getColour(7)],
    curve,
    mode,
    isOpaque: values[6]! >= 1 && values[10]! >= 1,
    usesCurrentColours: flags.some(Boolean),
  };
}

function sampleSegment({ middle, colours: [start, end], curve, mode }: Segment, t: number): string {
  const factor = CURVES[curve]!(t, middle);
  const blend = (from: number, to: number): number => lerp(from, to, factor);
  if (mode === RGB_MODE)
    return formatHex({ mode: 'rgb', r: blend(start.r, end.r), g: blend(start.g, end.g), b: blend(start.b, end.b) });
  const [from, to] = [convertRgbToHsv(start), convertRgbToHsv(end)];
  const direction = mode === RISING_HUE_MODE ? 1 : -1;
  // Equal hues give a full turn.
  const hueDistance = (direction * ((to.h ?? 0) - (from.h ?? 0)) + 360) % 360 || 360;
  const h = (from.h ?? 0) + direction * hueDistance * factor;
  return formatHex(convertHsvToRgb({ h, s: blend(from.s, to.s), v: blend(from.v, to.v) }));
}

/** Returns the fractions of `segment` between which a linear blend in sRGB reproduces it. */
function getSampleFractions({ left, right, middle, curve, mode }: Segment): number[] {
  if (curve === STEP_CURVE) return [0, middle - EPSILON, middle, 1];
  if (curve === LINEAR_CURVE && mode === RGB_MODE) return Math.abs(middle - 0.5) < 1e-3 ? [0, 1] : [0, middle, 1];
  const count = Math.max(MIN_SAMPLE_COUNT, Math.ceil(SAMPLES_PER_UNIT * (right - left)));
  const fractions = range(count + 1).map((index) => index / count);
  // Chebyshev spacing, because several curves are steepest at an end.
  return curve === LINEAR_CURVE ? fractions : fractions.map((t) => (1 - Math.cos(Math.PI * t)) / 2);
}

function createGradientPalette(name: string, segments: Segment[]): Palette {
  const stops = segments
    .flatMap((segment) =>
      getSampleFractions(segment).map((t) => ({
        position: lerp(segment.left, segment.right, t),
        colour: sampleSegment(segment, t),
      })),
    )
    .filter(
      ({ position, colour }, index, all) => position !== all[index - 1]?.position || colour !== all[index - 1]?.colour,
    );
  if (stops.length <= MAX_PALETTE_STOPS) return createPalette(name, stops);
  const colours = range(MAX_PALETTE_STOPS).map((index) => {
    const position = index / MAX_PALETTE_STOPS;
    const segment = segments.find(({ right }) => position < right) ?? segments.at(-1)!;
    return sampleSegment(segment, clamp((position - segment.left) / (segment.right - segment.left) || 0, 0, 1));
  });
  return createUniformPalette(name, colours);
}

export function readGimpGradient(text: string): ImportResult {
  const lines = text.split('\n').map((line, index) => ({ line: line.trim(), lineNumber: index + 1 }));
  const [countLine, ...segmentLines] = lines.filter(({ line }) => !/^($|#|GIMP\s+Gradient|Name\s*:)/i.test(line));
  if (segmentLines.length === 0 || Number(countLine!.line) !== segmentLines.length) {
    throw new InputError(
      `this GIMP gradient is damaged or cut short: its segment count is ${formatValue(countLine?.line ?? '')}, but ${segmentLines.length} lines follow`,
    );
  }
  const segments = segmentLines.map(({ line, lineNumber }) => parseSegment(line, lineNumber));
  const name = /^[ \t]*Name[ \t]*:(.*)/im.exec(text)?.[1]?.trim() || 'GIMP gradient';
  const warnings = collectWarnings({
    'Opacity is not carried over.': segments.some(({ isOpaque }) => !isOpaque),
    'GIMP’s foreground and background colours are replaced by those saved in the file.': segments.some(
      ({ usesCurrentColours }) => usesCurrentColours,
    ),
  });
  return { palettes: [createGradientPalette(name, segments)], warnings };
}
