import { useEffect, useEffectEvent, useRef } from 'react';
import { create } from 'zustand';
import type { Vector2 } from '../../math/matrix2.ts';
import { useCanvasStore } from '../../state/canvas.ts';
import { useEscape } from '../keys/use-escape.ts';
import { getEventPosition } from '../canvas-gestures.ts';
import './tools.css';

type ToolName = 'box' | 'finder' | 'light' | 'lamps' | 'focus';

interface ToolGestures {
  /** If it returns true, the tool handles this `pointerdown` even though it is not active. */
  shouldCapture?(event: PointerEvent): boolean;
  drag?(from: Vector2, to: Vector2): void;
  release?(from: Vector2, to: Vector2): void;
  cancel?(): void;
}

interface PointerTool {
  isActive: boolean;
  toggle(): void;
}

const useActiveTool = create<{ tool?: ToolName }>(() => ({}));

export const deactivateTool = (): void => useActiveTool.setState({ tool: undefined });

/** Registers a tool that receives canvas drags in place of panning. At most one is active; Escape deactivates it. */
export function usePointerTool(name: ToolName, gestures: ToolGestures): PointerTool {
  const element = useCanvasStore((state) => state.element);
  const isActive = useActiveTool(({ tool }) => tool === name);
  const getGestures = useEffectEvent(() => gestures);
  const startPointRef = useRef<Vector2>(undefined);

  function cancelGesture(): void {
    startPointRef.current = undefined;
    gestures.cancel?.();
    deactivateTool();
  }

  const onPointerCancel = useEffectEvent(cancelGesture);
  useEscape(cancelGesture);

  useEffect(() => {
    if (!element) return;
    const listenerController = new AbortController();

    function handlePointerDown(event: PointerEvent): void {
      const { tool } = useActiveTool.getState();
      if (event.button !== 0 || !event.isPrimary || !(tool ? tool === name : getGestures().shouldCapture?.(event)))
        return;
      event.preventDefault();
      element!.setPointerCapture(event.pointerId);
      startPointRef.current = getEventPosition(event);
      handlePointerMove(event);
    }

    function handlePointerMove(event: PointerEvent): void {
      if (startPointRef.current && event.isPrimary)
        getGestures().drag?.(startPointRef.current, getEventPosition(event));
    }

    function handlePointerUp(event: PointerEvent): void {
      if (startPointRef.current) getGestures().release?.(startPointRef.current, getEventPosition(event));
      startPointRef.current = undefined;
    }

    element.addEventListener('pointerdown', handlePointerDown, { signal: listenerController.signal, capture: true });
    element.addEventListener('pointermove', handlePointerMove, listenerController);
    element.addEventListener('pointerup', handlePointerUp, listenerController);
    element.addEventListener('pointercancel', () => onPointerCancel(), listenerController);
    return () => listenerController.abort();
  }, [element, name]);

  useEffect(() => {
    if (!element || !isActive) return;
    element.classList.add('has-tool');
    return () => element.classList.remove('has-tool');
  }, [element, isActive]);

  return { isActive, toggle: () => useActiveTool.setState({ tool: isActive ? undefined : name }) };
}
