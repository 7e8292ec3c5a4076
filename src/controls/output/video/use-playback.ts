import { useEffect } from 'react';
import { useFrameCallback } from '../../../state/frame-callbacks.ts';
import { getCurrentPreset, usePresetStore } from '../../../state/store.ts';
import { getBindings } from '../../keys/keymap.ts';
import { isDialogOpen } from '../../keys/key-filter.ts';
import { useKeyPress } from '../../keys/use-keys.ts';
import { outputKeys } from '../keys.ts';
import { advancePlayback, endPreview, pausePlayback, togglePlaying, usePlayhead } from './playhead.ts';

function isEditingInput(event: Event): boolean {
  if (!(event instanceof KeyboardEvent))
    return (event.target as Element).closest('.fractal-canvas, .panel, .outlet-tools, .tool-card') !== null;
  const binding = getBindings(getCurrentPreset().scene).find(({ keys }) => keys.includes(event.code));
  return (
    binding !== undefined &&
    !event.ctrlKey &&
    !event.metaKey &&
    !(binding.name in outputKeys) &&
    binding.name !== 'hideControls'
  );
}

/** Plays the animation. Navigation or an edit pauses it first, so that it starts from the frame on screen. */
export function usePlayback(): void {
  const isPlaying = usePlayhead((state) => state.isPlaying);
  useKeyPress('play', togglePlaying);
  // A dialog saves or exports the frame on screen, and may need the GPU.
  useFrameCallback(isPlaying, (seconds) => (isDialogOpen() ? pausePlayback() : advancePlayback(seconds)));

  useEffect(() => {
    if (!isPlaying) return;
    const controller = new AbortController();
    function pauseOnInput(event: Event): void {
      if (isEditingInput(event)) pausePlayback();
    }
    for (const type of ['pointerdown', 'wheel', 'keydown'])
      addEventListener(type, pauseOnInput, { capture: true, signal: controller.signal });
    return () => controller.abort();
  }, [isPlaying]);

  useEffect(() => {
    // A preview would hide an edit, so each edit ends playback and scrubbing.
    const unsubscribe = usePresetStore.subscribe((state, previous) => state.preset !== previous.preset && endPreview());
    return () => {
      unsubscribe();
      endPreview();
    };
  }, []);
}
