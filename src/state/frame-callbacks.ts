import { useEffect, useEffectEvent } from 'react';
import { create } from 'zustand';

/** Receives the time since the previous frame, in seconds. */
type FrameCallback = (seconds: number) => void;

/** While `callbacks` is not empty, the scene renders every display frame, and calls each of them first. */
export const useFrameCallbackStore = create<{ callbacks: FrameCallback[] }>(() => ({ callbacks: [] }));

/** Calls `callback` before each frame while `isActive`. Its preset edits are rendered in the same frame. */
export function useFrameCallback(isActive: boolean, callback: FrameCallback): void {
  const invokeLatest = useEffectEvent(callback);
  useEffect(() => {
    if (!isActive) return;
    const registered: FrameCallback = (seconds) => invokeLatest(seconds);
    useFrameCallbackStore.setState(({ callbacks }) => ({ callbacks: [...callbacks, registered] }));
    return () =>
      useFrameCallbackStore.setState(({ callbacks }) => ({
        callbacks: callbacks.filter((other) => other !== registered),
      }));
  }, [isActive]);
}
