import { useFrame } from '@react-three/fiber';
import { useRef } from 'react';
import { useFrameCallbackStore } from '../state/frame-callbacks.ts';

/** Caps the time step, so that motion does not jump after a slow frame. */
const MAX_STEP_SECONDS = 0.1;
/** The first step after an idle period, when Fiber's delta is the length of that period. */
const INITIAL_STEP_SECONDS = 1 / 60;
/** Runs before the default priority of 0, so that the scenes see the callbacks' edits. */
const CALLBACK_PRIORITY = -1;

/** Runs the callbacks of `useFrameCallback` at the start of each frame, and requests frames while there are any. */
export function useFrameCallbackLoop(): void {
  const wasActive = useRef(false);
  useFrame(({ invalidate }, deltaSeconds) => {
    const { callbacks } = useFrameCallbackStore.getState();
    const stepSeconds = wasActive.current ? Math.min(deltaSeconds, MAX_STEP_SECONDS) : INITIAL_STEP_SECONDS;
    for (const callback of callbacks) callback(stepSeconds);
    wasActive.current = callbacks.length > 0;
    if (wasActive.current) invalidate();
  }, CALLBACK_PRIORITY);
}
