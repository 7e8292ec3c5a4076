import { shallow } from 'zustand/shallow';
import type { Size } from '../../../math/geometry.ts';
import type { Vector2 } from '../../../math/matrix2.ts';
import { computeHomeView } from '../../../camera/home-view.ts';
import { screenToComplex, type ComplexPoint } from '../../../camera/navigation.ts';
import type { View2D } from '../../../presets/mandelbrot/view.ts';
import type { MandelbrotPreset } from '../../../presets/preset.ts';
import { createPersisted } from '../../../state/persisted.ts';
import { useCanvasStore } from '../../../state/canvas.ts';
import { editPreset, getScenePreset, usePresetStore } from '../../../state/store.ts';
import { getCursorOrCentre } from './cursor.ts';

/** The view from which each Julia set was opened, keyed by the identity of `preset.julia`, which undo and redo restore. */
const previousViews = new WeakMap<ComplexPoint, View2D>();

/** The current entry of `previousViews`: this tab's for a reload, then that of any tab for a return visit. */
const persistedStores = [() => sessionStorage, () => localStorage].map((getStorage) =>
  createPersisted<{ julia?: ComplexPoint; view?: View2D }>('julia', {}, getStorage),
);

function getPreviousView(julia: ComplexPoint): View2D | undefined {
  const entries = persistedStores.map((store) => store.getState());
  return previousViews.get(julia) ?? entries.find((entry) => shallow(entry.julia, julia))?.view;
}

function setPreviousView(julia: ComplexPoint, view: View2D): void {
  previousViews.set(julia, view);
  for (const store of persistedStores) store.setState({ julia, view });
}

usePresetStore.subscribe((state, previousState) => {
  const [current, previous] = [getScenePreset('mandelbrot', state), getScenePreset('mandelbrot', previousState)];
  if (current.julia === previous.julia) return;
  const inheritedView = previous.julia && getPreviousView(previous.julia);
  // After a reload the entry exists only in storage, where the next Julia set overwrites it.
  if (inheritedView) previousViews.set(previous.julia!, inheritedView);
  if (!current.julia) return;
  const isConstantEdit = current.view === previous.view;
  const view = previousViews.get(current.julia) ?? (isConstantEdit ? inheritedView : undefined);
  if (view) setPreviousView(current.julia, view);
});

/** Returns the Julia constant at `screenPoint`, and the home view of its set. */
export function createJuliaView(
  { formula, hybrid, view }: MandelbrotPreset,
  screenPoint: Vector2,
  { width, height }: Size,
): { julia: ComplexPoint; view: View2D } {
  const julia = screenToComplex(view, screenPoint);
  return { julia, view: computeHomeView({ formula, hybrid, julia }, width / height) };
}

export function openJulia(screenPoint: Vector2): void {
  const { view } = getScenePreset('mandelbrot');
  const isOpened = editPreset('mandelbrot', (preset) =>
    createJuliaView(preset, screenPoint, useCanvasStore.getState().frame),
  );
  if (isOpened) setPreviousView(getScenePreset('mandelbrot').julia!, view);
}

/** Restores the view from which the Julia set was opened. If there is none, centres the home view on its constant. */
export function leaveJulia(): void {
  const { width, height } = useCanvasStore.getState().frame;
  editPreset('mandelbrot', ({ formula, hybrid, julia }) => ({
    julia: undefined,
    view: getPreviousView(julia!) ?? {
      ...computeHomeView({ formula, hybrid, julia: undefined }, width / height),
      ...julia,
    },
  }));
}

/** Opens the Julia set of the point under the cursor (or of the centre), or leaves the current one. */
export function toggleJulia(): void {
  if (getScenePreset('mandelbrot').julia) leaveJulia();
  else openJulia(getCursorOrCentre());
}
