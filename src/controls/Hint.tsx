import { useEffect, type ReactNode } from 'react';
import type { Scene } from '../presets/preset.ts';
import { useSettings } from '../state/settings.ts';
import { useScene, usePresetStore } from '../state/store.ts';
import { Portal } from './ui/Portal.tsx';

const isTouch = matchMedia('(pointer: coarse)').matches;

const HINTS: Record<Scene, string> = {
  mandelbrot: isTouch ? 'Drag to move, and pinch to zoom.' : 'Drag to move, and scroll to zoom. ? lists the keys.',
  mandelbox: isTouch ? 'Drag to look, and pinch to fly.' : 'Drag to look, and fly with W A S D. ? lists the keys.',
};

const NAVIGATION_UNDO_GROUPS = new Set<string | undefined>(['navigate', 'flight']);

/** Explains navigation in the current scene, until the user has navigated in it once. */
export function Hint(): ReactNode {
  const scene = useScene();
  const hasMoved = useSettings((settings) => settings.hasMovedIn[scene]);
  const isMoving = usePresetStore(({ undoGroup }) => NAVIGATION_UNDO_GROUPS.has(undoGroup));
  useEffect(() => {
    if (isMoving) useSettings.setState(({ hasMovedIn }) => ({ hasMovedIn: { ...hasMovedIn, [scene]: true } }));
  }, [isMoving, scene]);
  return <Portal name="corner">{!hasMoved && <div className="hint card surface">{HINTS[scene]}</div>}</Portal>;
}
