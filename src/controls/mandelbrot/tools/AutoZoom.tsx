import { ChevronsDown } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { useFrameCallback } from '../../../state/frame-callbacks.ts';
import { isDialogOpen } from '../../keys/key-filter.ts';
import { useEscape } from '../../keys/use-escape.ts';
import { useKeyPress } from '../../keys/use-keys.ts';
import { Button } from '../../ui/Button.tsx';
import { zoomWithinLimit } from '../zoom-limit.ts';
import { getCursorOrCentre } from './cursor.ts';
import { usePresetChange } from './use-preset-change.ts';

const DOUBLINGS_PER_SECOND = 1;
const ACCELERATION_SECONDS = 0.4;

/** Zooms in at a constant rate about the cursor. */
export function AutoZoom(): ReactNode {
  const [isZooming, setIsZooming] = useState(false);
  const speedRef = useRef(0);

  function toggleZoom(): void {
    speedRef.current = 0;
    setIsZooming(!isZooming);
  }

  useKeyPress('autoZoom', toggleZoom);
  useEscape(() => setIsZooming(false));
  // The next frame would overwrite an undo, or zoom into a view that has just been opened.
  usePresetChange((current, previous, undoGroup) => {
    if (current.view !== previous.view && undoGroup === undefined) setIsZooming(false);
  });
  useFrameCallback(isZooming, (seconds) => {
    speedRef.current = Math.min(1, speedRef.current + seconds / ACCELERATION_SECONDS);
    const factor = 2 ** (speedRef.current * DOUBLINGS_PER_SECOND * seconds);

    if (isDialogOpen() || !zoomWithinLimit(factor, getCursorOrCentre(), 'auto-zoom')) setIsZooming(false);
  });

  return (
    <Button
      label="Auto-zoom"
      icon={ChevronsDown}
      variant="icon"
      shortcut="autoZoom"
      isOn={isZooming}
      onClick={toggleZoom}
    />
  );
}
