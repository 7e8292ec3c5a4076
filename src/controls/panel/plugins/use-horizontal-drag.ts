import { useInputContext } from 'leva/plugin';
import { useRef, type DOMAttributes, type PointerEvent } from 'react';

interface DragHandlers {
  /** Returns the initial position, in the caller's units. */
  onStart(event: PointerEvent): number;
  /** Returns the position after a movement of `deltaX` pixels. */
  onMove(position: number, deltaX: number, event: PointerEvent): number;
  /** Starts when a mouse button is pressed, with no threshold. */
  isImmediate?: boolean;
}

const MOUSE_THRESHOLD_PIXELS = 3;
const TOUCH_THRESHOLD_PIXELS = 10;

/** A drag within a Leva input. A touch starts it only by moving horizontally, so scrolling the panel changes nothing. */
export function useHorizontalDrag({ onStart, onMove, isImmediate }: DragHandlers): DOMAttributes<Element> {
  const { disabled, emitOnEditStart, emitOnEditEnd } = useInputContext();
  const dragRef = useRef<{ x: number; y: number; position?: number }>(undefined);

  function startDrag(event: PointerEvent): number {
    event.currentTarget.setPointerCapture(event.pointerId);
    emitOnEditStart();
    return onStart(event);
  }

  function endDrag(): void {
    if (dragRef.current?.position !== undefined) emitOnEditEnd();
    dragRef.current = undefined;
  }

  return {
    onPointerDown(event) {
      if (disabled || !event.isPrimary || event.button !== 0) return;
      const position = isImmediate && event.pointerType === 'mouse' ? startDrag(event) : undefined;
      dragRef.current = { x: event.clientX, y: event.clientY, position };
    },
    onPointerMove(event) {
      const drag = dragRef.current;
      if (!drag || !event.isPrimary) return;
      if (event.buttons === 0) return endDrag();
      const deltaX = event.clientX - drag.x;
      if (drag.position === undefined) {
        const threshold = event.pointerType === 'mouse' ? MOUSE_THRESHOLD_PIXELS : TOUCH_THRESHOLD_PIXELS;
        if (Math.abs(deltaX) < Math.max(threshold, 2 * Math.abs(event.clientY - drag.y))) return;
        drag.position = startDrag(event);
      }
      if (deltaX !== 0) drag.position = onMove(drag.position, deltaX, event);
      drag.x = event.clientX;
    },
    onPointerUp: endDrag,
    onPointerCancel: endDrag,
  };
}
