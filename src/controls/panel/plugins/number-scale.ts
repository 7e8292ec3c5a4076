import { clamp } from 'es-toolkit';
import { roundSignificant } from '../../../math/scalars.ts';
import type { Bounds } from '../../../parameters/parameter.ts';
import { roundSum } from '../../ui/number-text.ts';

export type Precision = 'coarse' | 'normal' | 'fine';

/** Maps between values and fractions of a slider's track. Values beyond the track have fractions outside 0 to 1. */
export interface NumberScale {
  /** False if the range has too many steps for a slider. The number can still be dragged by its label. */
  hasSlider: boolean;
  toFraction(value: number): number;
  toValue(fraction: number, precision: Precision): number;
  /** Adds one step in `direction`, which is 1 or −1. */
  stepValue(value: number, direction: number, precision: Precision): number;
}

export const PRECISION_FACTORS: Record<Precision, number> = { coarse: 10, normal: 1, fine: 0.1 };

const SIGNIFICANT_DIGITS: Record<Precision, number> = { coarse: 1, normal: 2, fine: 3 };
const MIN_LOGARITHMIC_RATIO = 1000;
const MAX_SLIDER_STEP_COUNT = 100_000;
const UNBOUNDED_STEP_COUNT = 400;
const DECADES_PER_STEP = 0.05;

export function getPrecision({ shiftKey, altKey }: { shiftKey: boolean; altKey: boolean }): Precision {
  return shiftKey ? 'coarse' : altKey ? 'fine' : 'normal';
}

/** The scale is logarithmic over a wide positive range, and otherwise linear. */
export function createNumberScale(bounds: Bounds & { isInteger?: boolean }): NumberScale {
  const { step, isInteger, slider } = bounds;
  const [min, max] = slider ?? [bounds.min, bounds.max];
  const constrainValue = (value: number): number =>
    clamp(isInteger ? Math.round(value) : roundSum(value), bounds.min, bounds.max) + 0;
  const getStep = (precision: Precision): number => Math.max(isInteger ? 1 : 0, step * PRECISION_FACTORS[precision]);

  if (min > 0 && max / min >= MIN_LOGARITHMIC_RATIO) {
    return {
      hasSlider: true,
      toFraction: (value) => Math.log(Math.max(value, Number.MIN_VALUE) / min) / Math.log(max / min),
      toValue: (fraction, precision) =>
        constrainValue(roundSignificant(min * (max / min) ** fraction, SIGNIFICANT_DIGITS[precision])),
      stepValue(value, direction, precision) {
        const product = value * 10 ** (direction * DECADES_PER_STEP * PRECISION_FACTORS[precision]);
        const next = constrainValue(roundSignificant(product, precision === 'fine' ? 3 : 2));
        return next === value ? constrainValue(value + direction * getStep(precision)) : next;
      },
    };
  }

  const hasSlider = slider !== undefined || (max - min) / step <= MAX_SLIDER_STEP_COUNT;
  const [start, range] = hasSlider ? [min, max - min] : [0, step * UNBOUNDED_STEP_COUNT];
  const coarseStep = Math.max(step, 10 ** Math.floor(Math.log10(range / 4)));
  return {
    hasSlider,
    toFraction: (value) => (value - start) / range,
    toValue(fraction, precision) {
      const increment = precision === 'coarse' ? coarseStep : getStep(precision);
      return constrainValue(Math.round((start + fraction * range) / increment) * increment);
    },
    stepValue: (value, direction, precision) => constrainValue(value + direction * getStep(precision)),
  };
}
