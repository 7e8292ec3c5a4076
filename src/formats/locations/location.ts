// The conversion of another program's location to a preset.
import { clamp } from 'es-toolkit';
import { LowPrecisionDecimal } from '../../bignum/decimal.ts';
import { defineDecimal } from '../../parameters/decimal.ts';
import { getDefault } from '../../parameters/declare.ts';
import { mandelbrotFields, MAX_ITERATIONS } from '../../presets/mandelbrot/fields.ts';
import type { View2D } from '../../presets/mandelbrot/view.ts';
import { createPreset, type MandelbrotPreset } from '../../presets/preset.ts';
import type { ImportedView } from '../format.ts';
import { collectWarnings } from '../warnings.ts';
import { selectFormula } from './step-sequence.ts';

export const zoomSchema = defineDecimal({
  label: 'Zoom',
  help: '2 over half the height of the view.',
  default: '1',
  getError: (value) => (new LowPrecisionDecimal(value).gt(0) ? undefined : 'expected a number above 0'),
}).schema;

/** The radius is 2 · `factor` / `zoom`. It has fewer digits than `radiusToZoom` gives, so it survives a round trip. */
export const zoomToRadius = (zoom: string, factor = 1): string =>
  LowPrecisionDecimal.div(2 * factor, zoom)
    .toSignificantDigits(17)
    .toString();

export const radiusToZoom = (radius: string): string =>
  LowPrecisionDecimal.div(2, radius).toExponential().replace('e+', 'e');

export interface LocationParameters extends Partial<Omit<MandelbrotPreset, 'view' | 'look' | 'maxIterations'>> {
  view: Partial<View2D>;
  look?: object;
  /** The default is automatic. */
  maxIterations?: number;
}

/** Creates the preset, with the iteration limit and the escape radius clamped to the supported ranges. */
export function createLocation(
  { formula, ...parameters }: LocationParameters,
  warnings: string[],
): ImportedView & { preset: MandelbrotPreset } {
  const { min, max } = mandelbrotFields.escapeRadius;
  const { maxIterations, escapeRadius = getDefault(mandelbrotFields.escapeRadius) } = parameters;
  const preset = createPreset('mandelbrot', {
    ...parameters,
    ...(formula && selectFormula(formula)),
    maxIterations: maxIterations === undefined ? 'auto' : Math.min(maxIterations, MAX_ITERATIONS),
    escapeRadius: clamp(escapeRadius, min, max),
  });
  const limitWarnings = collectWarnings({
    [`The iteration limit is lowered to ${MAX_ITERATIONS}.`]: (maxIterations ?? 0) > MAX_ITERATIONS,
    [`The escape radius is ${preset.escapeRadius} in place of ${escapeRadius}.`]: preset.escapeRadius !== escapeRadius,
  });
  return { preset, warnings: [...limitWarnings, ...warnings] };
}

/** Returns one warning that lists `keys`, or none if there are none. */
export function describeIgnoredSettings(keys: string[]): string[] {
  const list = [...new Set(keys)].slice(0, 20).map((key) => key.slice(0, 40));
  return list.length > 0 ? [`These settings are not carried over: ${list.join(', ')}.`] : [];
}
