import { delay, isEqual, range } from 'es-toolkit';
import { useEffect, useRef, useState } from 'react';
import { createAnimationSampler } from '../../../animation/sampler.ts';
import type { Pixels } from '../../../formats/image/pixels.ts';
import { ThumbnailRenderer } from '../../../output/thumbnail-renderer.ts';
import type { Preset } from '../../../presets/preset.ts';
import { useCanvasStore } from '../../../state/canvas.ts';
import { getAnimatedPreset } from '../../../state/exported-preset.ts';
import { usePresetStore } from '../../../state/store.ts';
import { getCurrentDuration } from './playhead.ts';

export const THUMBNAIL_COUNT = 8;
export const THUMBNAIL_SIZE = { width: 96, height: 54 };
const DEBOUNCE_MILLISECONDS = 500;

/** Evenly spaced frames of the animation. After an edit, only those that it changed are rendered again. */
export function useThumbnails(): Pixels[] {
  const host = useCanvasStore((state) => state.host);
  const preset = usePresetStore((state) => state.preset);
  const [thumbnails, setThumbnails] = useState<Pixels[]>([]);
  const renderer = useRef<ThumbnailRenderer>(undefined);
  const renderedFrames = useRef<Preset[]>([]);

  useEffect(() => {
    const created = (renderer.current = host && new ThumbnailRenderer(host));
    return () => created?.dispose();
  }, [host]);

  useEffect(() => {
    const duration = getCurrentDuration();
    const controller = new AbortController();
    const { signal } = controller;

    async function renderThumbnails(): Promise<void> {
      await delay(DEBOUNCE_MILLISECONDS, { signal });
      const getFrame = createAnimationSampler(getAnimatedPreset());
      for (const index of range(THUMBNAIL_COUNT)) {
        const frame = getFrame((duration * (index + 0.5)) / THUMBNAIL_COUNT);
        if (isEqual(frame, renderedFrames.current[index])) continue;
        const pixels = await renderer.current!.render(frame, THUMBNAIL_SIZE, signal, 1);
        renderedFrames.current[index] = frame;
        setThumbnails((previous) => previous.toSpliced(index, 1, pixels));
      }
    }

    // The canvas reports a frame that cannot be drawn, when the playhead reaches it.
    if (host && duration > 0) renderThumbnails().catch(() => {});
    return () => controller.abort();
  }, [host, preset]);

  return thumbnails;
}
