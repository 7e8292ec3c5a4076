// Positions are in half canvas heights from its centre, with x to the right and y up: the top edge is y = 1.
import { clamp } from 'es-toolkit';
import { useEffect, useEffectEvent } from 'react';
import type { Vector2 } from '../math/matrix2.ts';
import { useCanvasStore } from '../state/canvas.ts';
import { endUndoGroup } from '../state/store.ts';

export interface CanvasGestures {
  /** Called when the first pointer goes down. */
  press?(position: Vector2, event: PointerEvent): void;
  /** Called when the pointer, or the midpoint of two pointers, moves. */
  drag?(from: Vector2, to: Vector2, event: PointerEvent, pointerCount: number): void;
  /** Called for the wheel or a pinch. A `factor` above 1 zooms in. */
  zoom?(factor: number, position: Vector2): void;
  doubleClick?(position: Vector2, event: MouseEvent): void;
}

/** One notch of a mouse wheel is 100 to 120 pixels. */
const WHEEL_PIXELS_PER_DOUBLING = 240;
/** Browsers report a touchpad pinch as small wheel deltas with `ctrlKey` set. */
const PINCH_PIXELS_PER_DOUBLING = 70;
/** Indexed by `deltaMode`: pixels, lines, pages. */
const PIXELS_PER_WHEEL_UNIT = [1, 40, 800];
/** A longer interval between wheel events starts a new undo step. */
const WHEEL_PAUSE_MILLISECONDS = 500;

export function getEventPosition({ clientX, clientY }: { clientX: number; clientY: number }): Vector2 {
  const { left, top, width, height } = useCanvasStore.getState().element!.getBoundingClientRect();
  return [(2 * (clientX - left) - width) / height, 1 - (2 * (clientY - top)) / height];
}

/** Converts a position to frame heights, the unit of camera rays. */
export const toFrameHeights = ([x, y]: Vector2): Vector2 => [x / 2, y / 2];

/** Handles mouse, pen and touch on the canvas. A tool claims a press with `preventDefault` in the capture phase. */
export function useCanvasGestures(gestures: CanvasGestures): void {
  const element = useCanvasStore((state) => state.element);
  const getLatestGestures = useEffectEvent(() => gestures);
  useEffect(() => {
    if (!element) return;
    const listenerController = new AbortController();
    listenToPointers(element, () => getLatestGestures(), listenerController.signal);
    listenToWheel(element, () => getLatestGestures(), listenerController.signal);
    return () => listenerController.abort();
  }, [element]);
}

function listenToPointers(element: HTMLElement, getGestures: () => CanvasGestures, signal: AbortSignal): void {
  const pointers = new Map<number, Vector2>();

  function measurePointers(): { centre: Vector2; distance: number } {
    const [a = [0, 0], b = a] = pointers.values();
    return { centre: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], distance: Math.hypot(a[0] - b[0], a[1] - b[1]) };
  }

  function handlePointerDown(event: PointerEvent): void {
    if (event.defaultPrevented) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, getEventPosition(event));
    if (pointers.size === 1) getGestures().press?.(measurePointers().centre, event);
  }

  function handlePointerMove(event: PointerEvent): void {
    if (!pointers.has(event.pointerId)) return;
    const before = measurePointers();
    pointers.set(event.pointerId, getEventPosition(event));
    const after = measurePointers();
    getGestures().drag?.(before.centre, after.centre, event, pointers.size);
    if (before.distance > 0 && after.distance > 0) getGestures().zoom?.(after.distance / before.distance, after.centre);
  }

  element.addEventListener('pointerdown', handlePointerDown, { signal });
  element.addEventListener('pointermove', handlePointerMove, { signal });
  for (const type of ['pointerup', 'pointercancel'] as const) {
    element.addEventListener(type, (event) => pointers.delete(event.pointerId), { signal });
  }
  element.addEventListener('dblclick', (event) => getGestures().doubleClick?.(getEventPosition(event), event), {
    signal,
  });
  element.addEventListener('contextmenu', (event) => event.preventDefault(), { signal });
}

function listenToWheel(element: HTMLElement, getGestures: () => CanvasGestures, signal: AbortSignal): void {
  let lastWheelTime = -Infinity;
  function handleWheel(event: WheelEvent): void {
    event.preventDefault();
    if (event.timeStamp - lastWheelTime > WHEEL_PAUSE_MILLISECONDS) endUndoGroup();
    lastWheelTime = event.timeStamp;
    const pixels = event.deltaY * PIXELS_PER_WHEEL_UNIT[event.deltaMode]!;
    const doublings = -pixels / (event.ctrlKey ? PINCH_PIXELS_PER_DOUBLING : WHEEL_PIXELS_PER_DOUBLING);
    getGestures().zoom?.(2 ** clamp(doublings, -1, 1), getEventPosition(event));
  }
  element.addEventListener('wheel', handleWheel, { signal, passive: false });
}
