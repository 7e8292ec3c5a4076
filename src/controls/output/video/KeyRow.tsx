import { useRef, useState, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';
import { roundToMilliseconds } from '../../../animation/editing.ts';
import type { Easing } from '../../../presets/animation.ts';
import { deleteKey, moveKey } from './key-edits.ts';
import { seekTo, usePlayhead } from './playhead.ts';

const DRAG_THRESHOLD_PIXELS = 4;
const ARROW_STEP_SECONDS: Record<string, number> = { ArrowLeft: -0.1, ArrowRight: 0.1 };

interface KeyRowProps {
  name: string;
  /** Without one, the row shows whole keyframes. */
  laneId?: string;
  keys: { time: number; easing?: Easing }[];
  /** The time at the right end of the row. */
  endTime: number;
}

interface Drag {
  from: number;
  startX: number;
  /** Undefined until the pointer has moved by `DRAG_THRESHOLD_PIXELS`. */
  to?: number;
}

export function KeyRow({ name, laneId, keys, endTime }: KeyRowProps): ReactNode {
  const selectedTime = usePlayhead((state) =>
    keys.some(({ time }) => time === state.time) && state.laneId === laneId ? state.time : undefined,
  );
  const row = useRef<HTMLDivElement>(null);
  /** The time of the key that takes the focus when it is next rendered. */
  const focusTime = useRef<number>(undefined);
  const [drag, setDrag] = useState<Drag>();

  function selectKey(time: number): void {
    seekTo(time);
    usePlayhead.setState({ laneId });
  }

  function updateDrag({ clientX }: PointerEvent): void {
    if (!drag || (drag.to === undefined && Math.abs(clientX - drag.startX) < DRAG_THRESHOLD_PIXELS)) return;
    const { left, width } = row.current!.getBoundingClientRect();
    setDrag({ ...drag, to: Number(Math.max(0, (endTime * (clientX - left)) / width).toFixed(2)) });
  }

  function endDrag({ altKey, currentTarget }: PointerEvent<HTMLElement>): void {
    // The arrow keys go back to the view.
    currentTarget.blur();
    setDrag(undefined);
    if (drag?.to !== undefined) moveKey(laneId, drag.from, drag.to, altKey);
    else if (drag) selectKey(drag.from);
  }

  /** A nudge passes a neighbour instead of replacing it. */
  function nudgeKey(from: number, step: number): void {
    let to = roundToMilliseconds(from + step);
    while (keys.some(({ time }) => time === to)) to = roundToMilliseconds(to + step);
    if (to >= 0) focusTime.current = moveKey(laneId, from, to, false);
  }

  function handleKey(event: KeyboardEvent, time: number): void {
    if (event.key in ARROW_STEP_SECONDS) nudgeKey(time, ARROW_STEP_SECONDS[event.key]!);
    else if (event.key === 'Enter' || event.key === ' ') selectKey(time);
    else if (event.key === 'Delete' || event.key === 'Backspace') deleteKey(laneId, time);
    else return;
    event.preventDefault();
  }

  function restoreFocus(button: HTMLElement | null, time: number): void {
    if (!button || focusTime.current !== time) return;
    focusTime.current = undefined;
    button.focus();
  }

  return (
    <>
      <span className="lane-name" title={name}>
        {name}
      </span>
      <div ref={row} className="lane" role="group" aria-label={name}>
        {keys.map(({ time, easing }, index) => (
          <button
            key={index}
            ref={(button) => restoreFocus(button, time)}
            type="button"
            className="keyframe"
            aria-label={`${laneId ? 'Key' : 'Keyframe'} at ${time} s`}
            aria-current={time === selectedTime}
            data-easing={easing}
            title={`${time} s: click to go there, drag to move, Alt-drag to copy, Delete to remove`}
            style={{ left: `${(100 * (drag?.from === time ? (drag.to ?? time) : time)) / endTime}%` }}
            onPointerDown={({ currentTarget, pointerId, clientX }) => {
              currentTarget.setPointerCapture(pointerId);
              setDrag({ from: time, startX: clientX });
            }}
            onPointerMove={updateDrag}
            onPointerUp={endDrag}
            onPointerCancel={() => setDrag(undefined)}
            onKeyDown={(event) => handleKey(event, time)}
          />
        ))}
      </div>
    </>
  );
}
