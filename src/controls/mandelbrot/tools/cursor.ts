import { useEffect } from 'react';
import { create } from 'zustand';
import type { Vector2 } from '../../../math/matrix2.ts';
import { useCanvasStore } from '../../../state/canvas.ts';
import { getEventPosition } from '../../canvas-gestures.ts';

interface Cursor {
  /** The last pointer position on the canvas, in screen radii. */
  position: Vector2;
  /** Whether the pointer is over the canvas. It stays true after a touch ends. */
  isOver: boolean;
  /** The position of the last `pointerup`. Unlike `position`, it is unaffected by moving the pointer to a card. */
  releasePosition?: Vector2;
}

export const useCursor = create<Cursor>(() => ({ position: [0, 0], isOver: false }));

/** Returns the screen point that a key acts on: the cursor, or the centre if the cursor is outside the canvas. */
export function getCursorOrCentre(): Vector2 {
  const { position, isOver } = useCursor.getState();
  return isOver ? position : [0, 0];
}

export function useCursorTracking(): void {
  const element = useCanvasStore((state) => state.element);
  useEffect(() => {
    const listenerController = new AbortController();
    const handleMove = (event: PointerEvent): void =>
      useCursor.setState({ position: getEventPosition(event), isOver: true });
    const handleRelease = (): void => useCursor.setState(({ position }) => ({ releasePosition: position }));
    const handleLeave = (event: PointerEvent): void => useCursor.setState({ isOver: event.pointerType === 'touch' });
    element?.addEventListener('pointerdown', handleMove, listenerController);
    element?.addEventListener('pointermove', handleMove, listenerController);
    element?.addEventListener('pointerup', handleRelease, listenerController);
    element?.addEventListener('pointerleave', handleLeave, listenerController);
    return () => listenerController.abort();
  }, [element]);
}
