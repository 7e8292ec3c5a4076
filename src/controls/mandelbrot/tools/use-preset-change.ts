import { useEffect, useEffectEvent } from 'react';
import type { MandelbrotPreset } from '../../../presets/preset.ts';
import { getScenePreset, usePresetStore } from '../../../state/store.ts';

/** `undoGroup` names a continuous edit such as a drag. It is undefined for an undo, an opened file or a jump. */
type PresetListener = (current: MandelbrotPreset, previous: MandelbrotPreset, undoGroup?: string) => void;

/** Calls `listener` after each change of the 2D preset, without rendering the component again. */
export function usePresetChange(listener: PresetListener): void {
  const onChange = useEffectEvent(listener);
  useEffect(
    () =>
      usePresetStore.subscribe((state, previousState) => {
        const [current, previous] = [getScenePreset('mandelbrot', state), getScenePreset('mandelbrot', previousState)];
        if (current !== previous) onChange(current, previous, state.undoGroup);
      }),
    [],
  );
}
