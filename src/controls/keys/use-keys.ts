import { useKeyboardControls } from '@react-three/drei';
import { useEffect, useEffectEvent } from 'react';
import { runAndReportErrors } from '../../state/notifications.ts';
import { useFrameCallback } from '../../state/frame-callbacks.ts';
import type { Action } from './keymap.ts';

/** Calls `handler` once per press of a key bound to `action`. An error is shown as a notification. */
export function useKeyPress(action: Action, handler: () => unknown): void {
  const [subscribe] = useKeyboardControls<Action>();
  const onPress = useEffectEvent(() => void runAndReportErrors(handler));
  useEffect(
    () =>
      subscribe(
        (keyStates) => keyStates[action],
        (isDown) => isDown && onPress(),
      ),
    [subscribe, action],
  );
}

/** Returns 1 if only `positive` is pressed, −1 if only `negative` is, and otherwise 0. */
export type KeyAxis = (positive: Action, negative: Action) => number;

/** Calls `onFrame` before each frame while any of `actions` is pressed. `seconds` is the frame's duration. */
export function useKeysHeld(actions: readonly Action[], onFrame: (getAxis: KeyAxis, seconds: number) => void): void {
  const [, getKeyStates] = useKeyboardControls<Action>();
  const isAnyHeld = useKeyboardControls<Action>((keyStates) => actions.some((action) => keyStates[action]));
  useFrameCallback(isAnyHeld, (seconds) => {
    const keyStates = getKeyStates();
    onFrame((positive, negative) => Number(keyStates[positive] ?? 0) - Number(keyStates[negative] ?? 0), seconds);
  });
}
