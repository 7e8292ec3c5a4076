import { range } from 'es-toolkit';
import { useRef, type ReactNode } from 'react';
import { roundToMilliseconds } from '../../../animation/editing.ts';
import { getDuration, type Animation } from '../../../presets/animation.ts';
import { Thumbnail } from '../../ui/Thumbnail.tsx';
import { previewTime, seekTo, usePlayhead } from './playhead.ts';
import { THUMBNAIL_COUNT, THUMBNAIL_SIZE, useThumbnails } from './use-thumbnails.ts';

const MAX_TICK_COUNT = 10;

function getTickInterval(endTime: number): number {
  const power = 10 ** Math.floor(Math.log10(endTime / MAX_TICK_COUNT));
  return power * [1, 2, 5, 10, 20].find((multiple) => multiple * power * MAX_TICK_COUNT >= endTime)!;
}

/** The time slider, over thumbnails of the animation. It reaches past the last keyframe, to `endTime`. */
export function Ruler({ animation, endTime }: { animation: Animation; endTime: number }): ReactNode {
  const playhead = usePlayhead((state) => state.time);
  const isScrubbing = useRef(false);
  const thumbnails = useThumbnails();
  const duration = getDuration(animation);
  const tickSeconds = getTickInterval(endTime);

  function scrubTo(time: number): void {
    usePlayhead.setState({ isPlaying: false });
    // A preview hides the preset until `endScrubbing`, so only a pressed pointer may start one.
    if (isScrubbing.current) previewTime(roundToMilliseconds(time));
    else seekTo(roundToMilliseconds(time), 'scrub');
  }

  function endScrubbing(): void {
    if (isScrubbing.current) seekTo(usePlayhead.getState().time, 'scrub');
    isScrubbing.current = false;
  }

  return (
    <div className="ruler">
      <ol aria-hidden style={{ width: `${(100 * duration) / endTime}%` }}>
        {range(THUMBNAIL_COUNT).map((index) => (
          <li key={index}>
            <Thumbnail pixels={thumbnails[index]} size={THUMBNAIL_SIZE} />
          </li>
        ))}
      </ol>
      {range(Math.ceil((0.97 * endTime) / tickSeconds)).map((index) => (
        <span key={index} className="tick" style={{ left: `${(100 * index * tickSeconds) / endTime}%` }}>
          {roundToMilliseconds(index * tickSeconds)}
        </span>
      ))}
      <input
        type="range"
        aria-label="Time"
        max={endTime}
        step="any"
        value={playhead}
        onChange={({ target }) => scrubTo(target.valueAsNumber)}
        onPointerDown={({ button }) => (isScrubbing.current = button === 0)}
        onPointerUp={endScrubbing}
        onPointerCancel={endScrubbing}
        onBlur={endScrubbing}
      />
    </div>
  );
}
