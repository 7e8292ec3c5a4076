import { log2ToDecimal, computeLog2 } from '../../bignum/decimal.ts';
import { lerp } from '../../math/scalars.ts';
import { MIN_RADIUS, viewParameter, type View2D } from '../../presets/mandelbrot/view.ts';
import type { Minibrot } from './find-minibrot.ts';

/** The final view radius in minibrot sizes, which includes the antenna and the innermost rings. */
const FRAMING_RADIUS = 2.5;

/**
 * Returns the view centred on the nucleus at `fraction` of the logarithmic zoom from `startView` to the minibrot. At
 * power 2, the pattern around `startView` appears twice at ½, four times at ¾, and so on.
 */
export function computeZoomTarget(
  startView: View2D,
  { nucleus, size, skewCorrection }: Minibrot,
  fraction: number,
): View2D {
  const [start, end] = [computeLog2(startView.radius), computeLog2(size) + Math.log2(FRAMING_RADIUS)];
  const radius = log2ToDecimal(lerp(start, end, fraction)).toSignificantDigits(4);
  const view = { ...startView, ...nucleus, radius: radius.clamp(MIN_RADIUS, Infinity).toString() };
  if (!skewCorrection || fraction < 1) return view;
  return { ...view, ...skewCorrection, stretch: Math.min(skewCorrection.stretch, viewParameter.fields.stretch.max) };
}
