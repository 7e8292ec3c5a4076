import { computeHomeView } from '../../camera/home-view.ts';
import type { FormulaSelection } from '../../formulas/2d/iteration-spec.ts';
import { useCanvasStore } from '../../state/canvas.ts';
import { editPreset } from '../../state/store.ts';

/** Sets the home view, which contains the whole set. Also applies `selection`, if given, in the same undo step. */
export function resetView(selection?: FormulaSelection, undoGroup?: string): void {
  const { width, height } = useCanvasStore.getState().frame;
  editPreset(
    'mandelbrot',
    (preset) => {
      const { formula, hybrid } = selection ?? preset;
      return { formula, hybrid, view: computeHomeView({ formula, hybrid, julia: preset.julia }, width / height) };
    },
    undoGroup,
  );
}
