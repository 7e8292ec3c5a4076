import { clamp } from 'es-toolkit';
import type { CSSProperties, KeyboardEvent, ReactNode } from 'react';
import { getPrecision, PRECISION_FACTORS, type NumberScale } from './number-scale.ts';
import { useParameterInput } from './parameter-plugin.ts';
import { useHorizontalDrag } from './use-horizontal-drag.ts';

/** Must equal the width of the thumb in `panel.css`. */
const THUMB_PIXELS = 12;

const KEY_DIRECTIONS: Record<string, number> = {
  ArrowRight: 1,
  ArrowUp: 1,
  PageUp: 1,
  ArrowLeft: -1,
  ArrowDown: -1,
  PageDown: -1,
};
const KEY_FRACTIONS: Record<string, number> = { Home: 0, End: 1 };

const getTrackWidth = (slider: Element): number => slider.clientWidth - THUMB_PIXELS;

/** A range input has no modifier keys, and changes its value when a touch that scrolls the panel starts on it. */
export function Slider({ scale }: { scale: NumberScale }): ReactNode {
  const { node, value, disabled, updateValue } = useParameterInput<number>();
  const fraction = clamp(scale.toFraction(value), 0, 1);
  const dragHandlers = useHorizontalDrag({
    isImmediate: true,
    onStart(event) {
      const trackWidth = getTrackWidth(event.currentTarget);
      const offset = event.clientX - event.currentTarget.getBoundingClientRect().left - THUMB_PIXELS / 2;
      const isOnThumb = Math.abs(offset - fraction * trackWidth) <= THUMB_PIXELS / 2;
      if (isOnThumb || event.altKey || event.pointerType !== 'mouse') return fraction;
      updateValue(scale.toValue(clamp(offset / trackWidth, 0, 1), getPrecision(event)));
      return offset / trackWidth;
    },
    onMove(position, deltaX, event) {
      const precision = getPrecision(event);
      const next = position + (deltaX * Math.min(1, PRECISION_FACTORS[precision])) / getTrackWidth(event.currentTarget);
      updateValue(scale.toValue(clamp(next, 0, 1), precision));
      return next;
    },
  });

  function handleKey(event: KeyboardEvent): void {
    const { key } = event;
    const [direction, endFraction] = [KEY_DIRECTIONS[key], KEY_FRACTIONS[key]];
    if (direction)
      updateValue(scale.stepValue(value, direction, key.startsWith('Page') ? 'coarse' : getPrecision(event)));
    else if (endFraction !== undefined) updateValue(scale.toValue(endFraction, 'normal'));
    else return;
    event.preventDefault();
  }

  return (
    <div
      role="slider"
      className="slider"
      aria-label={node.label}
      aria-valuemin={Math.min(value, scale.toValue(0, 'normal'))}
      aria-valuemax={Math.max(value, scale.toValue(1, 'normal'))}
      aria-valuenow={value}
      aria-disabled={disabled}
      tabIndex={disabled ? undefined : 0}
      style={{ '--fraction': fraction } as CSSProperties}
      onKeyDown={handleKey}
      onClick={(event) => event.currentTarget.blur()}
      {...dragHandlers}
    />
  );
}
