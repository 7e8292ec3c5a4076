import { float, If, log, select, sqrt, uniform } from 'three/tsl';
import type { Node } from 'three/webgpu';
import {
  LINEAR_PALETTE_RATE,
  type colouringParameter,
  type ColouringSettings,
} from '../../../presets/mandelbrot/colouring.ts';
import type { UniformNodes } from '../../gpu/uniforms.ts';
import type { IterationResult } from '../result.ts';
import { subtractCounts, type CountRange } from './auto-range.ts';

export type ColouringUniforms = UniformNodes<typeof colouringParameter.fields>;

/** Palette cycles per unit of n, √n, ln n and the distance curve, at density 1 with `fit` off. */
const PALETTE_RATES = { linear: LINEAR_PALETTE_RATE, 'square-root': 1 / 10, logarithm: 1, distance: 1 / 10 };

/** With `fit` on, the unit of the transfer curves, as a fraction of `CountRange.spread`. */
const AUTO_RANGE_UNIT = 0.75;

/** The distance curve is ln(1 + DISTANCE_UNIT / distance), which equals Kalles Fraktaler's in a 16:9 frame. */
const DISTANCE_UNIT = 11;

export interface Gradient {
  set(settings: ColouringSettings): void;
  /** Returns the palette position, in cycles. `distance` is in thousandths of the frame height. */
  getPalettePosition(result: IterationResult, distance: Node<'float'>, range: CountRange): Node<'float'>;
}

export function createGradient({ smooth, transfer, fit, density }: ColouringUniforms): Gradient {
  const offset = uniform(0);
  // Cycles per iteration as a 0.32 fixed-point number plus a remainder. The u32 product wraps, discarding whole cycles.
  const turnsPerCount = uniform(0, 'uint');
  const remainderPerCount = uniform(0);

  /** Each transfer curve is 0 at the view's minimum count, and is an odd function about it. */
  function computeRelativePosition(count: Node<'uint'>, fraction: Node<'float'>, range: CountRange): Node<'float'> {
    const relativeCount = subtractCounts(count, range.count)
      .add(fraction)
      .sub(range.fraction)
      .div(range.spread.mul(AUTO_RANGE_UNIT))
      .toVar();
    const magnitude = relativeCount.abs();
    const turns = select(
      transfer.is('linear'),
      magnitude.mul(0.15),
      select(transfer.is('square-root'), sqrt(magnitude.add(0.25)).sub(0.5).mul(0.3), log(magnitude.add(1)).mul(0.4)),
    );
    return turns.mul(relativeCount.sign()).mul(density);
  }

  /**
   * T(n) = T(base) + (T(n) − T(base)), with the difference in a form that avoids cancellation at counts in the
   * millions.
   */
  function computeAbsolutePosition(count: Node<'uint'>, fraction: Node<'float'>, range: CountRange): Node<'float'> {
    const baseCount = range.count.shiftRight(10).shiftLeft(10).add(1).toVar();
    const base = baseCount.toFloat().toVar();
    const delta = subtractCounts(count, baseCount).add(fraction).toVar();
    const n = count.toFloat().add(fraction).max(1e-3).toVar();
    const addToBase = (baseValue: Node<'float'>, difference: Node<'float'>, turns: number): Node<'float'> =>
      baseValue
        .mul(density.mul(turns))
        .fract()
        .add(difference.mul(density.mul(turns)));

    const linear = count
      .mul(turnsPerCount)
      .toFloat()
      .div(2 ** 32)
      .add(n.mul(remainderPerCount))
      .add(fraction.mul(density).mul(PALETTE_RATES.linear));
    const squareRoot = addToBase(sqrt(base), delta.div(sqrt(n).add(sqrt(base))), PALETTE_RATES['square-root']);
    const logarithm = addToBase(log(base), computeLogRatio(n, base, delta), PALETTE_RATES.logarithm);
    return select(transfer.is('linear'), linear, select(transfer.is('square-root'), squareRoot, logarithm));
  }

  return {
    set(settings) {
      const scaled = settings.density * PALETTE_RATES.linear * 2 ** 32;
      turnsPerCount.value = Math.floor(scaled) >>> 0;
      remainderPerCount.value = (scaled - Math.floor(scaled)) / 2 ** 32;
      offset.value = settings.offset % 1;
    },
    getPalettePosition(result, distance, range) {
      const fraction = select(smooth, result.fraction, 0.5).toVar();
      const position = float(0).toVar();
      If(transfer.is('distance'), () => {
        position.assign(
          log(distance.max(1e-9).reciprocal().mul(DISTANCE_UNIT).add(1)).mul(PALETTE_RATES.distance).mul(density),
        );
      })
        .ElseIf(fit, () => {
          position.assign(computeRelativePosition(result.count, fraction, range));
        })
        .Else(() => {
          position.assign(computeAbsolutePosition(result.count, fraction, range));
        });
      return position.add(offset);
    },
  };
}

/** ln(n / base) = 2 artanh(delta / (n + base)), evaluated by its series where n / base would round to 1. */
function computeLogRatio(n: Node<'float'>, base: Node<'float'>, delta: Node<'float'>): Node<'float'> {
  const x = delta.div(n.add(base));
  return select(x.abs().lessThan(0.02), x.mul(x).div(3).add(1).mul(x).mul(2), log(n.div(base)));
}
