import { clamp } from 'es-toolkit';
import { useRef, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import type { Palette } from '../../presets/palette.ts';
import { Swatch } from '../ui/Swatch.tsx';

interface GradientBarProps {
  palette: Palette;
  selectedIndex: number;
  onSelect(index: number): void;
  onAdd(position: number): void;
  onMove(index: number, position: number): void;
  onDelete(index: number): void;
  /** Called when the pointer is released or cancelled. */
  onDragEnd(): void;
}

const ARROW_STEPS: Record<string, number> = { ArrowLeft: -0.01, ArrowRight: 0.01 };

const roundPosition = (position: number): number => Math.round(1000 * clamp(position, 0, 1)) / 1000;

/** The gradient, with one handle per stop. A press on the gradient adds a stop and starts to drag it. */
export function GradientBar({
  palette,
  selectedIndex,
  onSelect,
  onAdd,
  onMove,
  onDelete,
  onDragEnd,
}: GradientBarProps): ReactNode {
  const barRef = useRef<HTMLDivElement>(null);
  /** The position of the dragged stop minus that of the pointer, as a fraction of the bar's width. */
  const dragOffsetRef = useRef(0);

  function getPointerPosition({ clientX }: PointerEvent): number {
    const { left, width } = barRef.current!.getBoundingClientRect();
    return (clientX - left) / width;
  }

  function startDrag(event: PointerEvent, index?: number): void {
    event.stopPropagation();
    if (event.button !== 0) return;
    barRef.current!.setPointerCapture(event.pointerId);
    dragOffsetRef.current = index === undefined ? 0 : palette.stops[index]!.position - getPointerPosition(event);
    if (index === undefined) onAdd(roundPosition(getPointerPosition(event)));
    else onSelect(index);
  }

  function continueDrag(event: PointerEvent): void {
    if (barRef.current!.hasPointerCapture(event.pointerId))
      onMove(selectedIndex, roundPosition(getPointerPosition(event) + dragOffsetRef.current));
  }

  function handleKey({ key }: KeyboardEvent, index: number): void {
    if (key === 'Delete' || key === 'Backspace') onDelete(index);
    else if (key in ARROW_STEPS) onMove(index, roundPosition(palette.stops[index]!.position + ARROW_STEPS[key]!));
  }

  return (
    <div
      ref={barRef}
      className="gradient-bar"
      title="Click to add a stop"
      onPointerDown={startDrag}
      onPointerMove={continueDrag}
      onLostPointerCapture={onDragEnd}
    >
      <Swatch palette={palette} />
      {palette.stops.map(({ position, colour }, index) => (
        <div
          key={index}
          role="slider"
          title="Drag to move"
          aria-label={`Stop ${index + 1}`}
          aria-valuemin={0}
          aria-valuemax={1}
          aria-valuenow={position}
          aria-current={index === selectedIndex}
          tabIndex={0}
          style={{ left: `${100 * position}%`, background: colour }}
          onFocus={() => onSelect(index)}
          onPointerDown={(event) => startDrag(event, index)}
          onKeyDown={(event) => handleKey(event, index)}
        />
      ))}
    </div>
  );
}
