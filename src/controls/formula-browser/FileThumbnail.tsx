// The thumbnail of a formula file, which is rendered on the canvas's GPU device while it is scrolled into view.
import { Semaphore } from 'es-toolkit';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { Pixels } from '../../formats/image/pixels.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import { ThumbnailRenderer } from '../../output/thumbnail-renderer.ts';
import { createFormulaPreview } from '../../presets/mandelbox/formula-preview.ts';
import type { Host } from '../../renderers/host.ts';
import { hasWebGpu, useCanvasStore } from '../../state/canvas.ts';
import { formatError } from '../../state/error-messages.ts';
import { Thumbnail } from '../ui/Thumbnail.tsx';
import type { FormulaEntry } from './formula-entries.ts';
import { frameFormulaFile, readMapOrNoise } from './select-formula.ts';

const SIZE = { width: 160, height: 120 };

/** Each render compiles shaders, and builds them on the main thread. */
const renderSlots = new Semaphore(3);

/** By the text of the formula file. */
const thumbnails = new Map<unknown, Pixels>();

async function loadThumbnail(host: Host, entry: FormulaEntry, signal: AbortSignal): Promise<Pixels> {
  const slot = await entry.loadSlot();
  const cached = thumbnails.get(slot.code);
  if (cached) return cached;
  using resources = new ResourceStack();
  await renderSlots.acquire();
  resources.defer(() => renderSlots.release());
  signal.throwIfAborted();
  const preview = await createFormulaPreview(slot, readMapOrNoise);
  const preset = await frameFormulaFile(host, preview, SIZE.width / SIZE.height, signal);
  const pixels = await resources.add(new ThumbnailRenderer(host)).render(preset, SIZE, signal);
  thumbnails.set(slot.code, pixels);
  return pixels;
}

export function FileThumbnail({ entry }: { entry: FormulaEntry }): ReactNode {
  const host = useCanvasStore((state) => (hasWebGpu(state) ? state.host : undefined));
  const elementRef = useRef<HTMLDivElement>(null);
  const [isVisible, setIsVisible] = useState(false);
  const [{ pixels, errorMessage }, setResult] = useState<{ pixels?: Pixels; errorMessage?: string }>({});

  useEffect(() => {
    const observer = new IntersectionObserver((changes) => setIsVisible(changes.at(-1)!.isIntersecting));
    observer.observe(elementRef.current!);
    return () => observer.disconnect();
  }, []);

  useEffect(() => {
    if (!isVisible || !host) return;
    const controller = new AbortController();
    loadThumbnail(host, entry, controller.signal).then(
      (loaded) => setResult({ pixels: loaded }),
      (error: unknown) => controller.signal.aborted || setResult({ errorMessage: formatError(error) }),
    );
    return () => controller.abort();
  }, [entry, isVisible, host]);

  return (
    <div ref={elementRef} className="file-thumbnail" title={errorMessage}>
      {pixels ? <Thumbnail pixels={pixels} size={SIZE} /> : <small>{errorMessage}</small>}
    </div>
  );
}
