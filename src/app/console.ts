import { getLevaStore } from '../controls/panel/leva-store.ts';
import { parsePresetWithDefaultView } from '../camera/default-view.ts';
import { areDependenciesLoaded, loadDependencies } from '../presets/dependencies.ts';
import { redrawCanvas, useCanvasStore } from '../state/canvas.ts';
import { getCurrentPreset, setPreset } from '../state/store.ts';

/** Opens `preset` before it returns, unless its formulas must be loaded. In that case it returns a promise. */
function openPreset(preset: unknown): Promise<void> | void {
  const open = (): void => setPreset(parsePresetWithDefaultView(preset));
  return areDependenciesLoaded(preset) ? open() : loadDependencies(preset).then(open);
}

/** The global `studio`, for scripts and tests. Only `preset` and `open` are public. */
export const studioConsole = {
  preset: getCurrentPreset,
  open: openPreset,
  canvas: redrawCanvas,
  getCanvasState: useCanvasStore.getState,
  leva: getLevaStore,
};
