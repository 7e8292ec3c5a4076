import { formulas2D } from '../formulas/2d/index.ts';
import type { FormulaSelection } from '../formulas/2d/iteration-spec.ts';
import { roundSignificant } from '../math/scalars.ts';
import { getDefault } from '../parameters/declare.ts';
import type { MandelbrotPreset } from '../presets/preset.ts';
import { viewParameter, type View2D } from '../presets/mandelbrot/view.ts';

/** Julia sets, and the sets of powers above 2, are centred on the origin. */
const ORIGIN_VIEW = { re: '0', im: '0', radius: '1.4' };

/** A hybrid's set can extend in any direction. */
const HYBRID_VIEW = { re: '0', im: '0', radius: '1.7' };

/** The maximum width of a set, as a multiple of its home view's height. */
const MAX_SET_ASPECT = 1.3;

/** A view of the whole set in an image whose width / height is `aspect`. */
export function computeHomeView(
  { formula, hybrid, julia }: FormulaSelection & Pick<MandelbrotPreset, 'julia'>,
  aspect = 16 / 9,
): View2D {
  const singleView = julia || formula.power > 2 ? ORIGIN_VIEW : formulas2D[formula.id].defaultView;
  const home = hybrid ? HYBRID_VIEW : singleView;
  const radius = Number(home.radius) * Math.max(1, MAX_SET_ASPECT / aspect);
  return { ...getDefault(viewParameter), ...home, radius: String(roundSignificant(radius, 3)) };
}
