import { useEffect, type ReactNode } from 'react';
import { useCanvasStore } from '../../../state/canvas.ts';
import { getCurrentPreset } from '../../../state/store.ts';
import { PlayButton } from './PlayButton.tsx';
import { seekTo, usePlayhead } from './playhead.ts';
import { usePlayback } from './use-playback.ts';

/**
 * Shows the first frame, and starts playback once that is drawn, unless the visitor has navigated. A short animation
 * would otherwise end while the shaders compile. Returns the function that cancels the start.
 */
function scheduleAutoplay(): () => void {
  seekTo(0);
  const firstFrame = getCurrentPreset();
  const unsubscribe = useCanvasStore.subscribe(startIfDrawn);

  function startIfDrawn(): void {
    const { status } = useCanvasStore.getState();
    if (!status.isFinished && !status.progress) return;
    unsubscribe();
    if (getCurrentPreset() === firstFrame) usePlayhead.setState({ isPlaying: true });
  }

  startIfDrawn();
  return unsubscribe;
}

/** Plays the animation of an embedded link, without autoplay if the visitor prefers reduced motion. */
export default function EmbeddedPlayer(): ReactNode {
  usePlayback();
  useEffect(() => (matchMedia('(prefers-reduced-motion: reduce)').matches ? undefined : scheduleAutoplay()), []);
  return (
    <div className="surface embedded-player">
      <PlayButton />
    </div>
  );
}
