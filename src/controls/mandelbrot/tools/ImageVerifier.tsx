import { isEqual } from 'es-toolkit';
import { ShieldCheck } from 'lucide-react';
import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { verifyImage, type VerificationResult } from '../../../renderers/mandelbrot/exact/verify-image.ts';
import { createExactEngine } from '../../../renderers/mandelbrot/exact/engine.ts';
import type { MandelbrotRenderer } from '../../../renderers/mandelbrot/renderer.ts';
import { hasWebGpu, getActiveRenderer, useCanvasStore } from '../../../state/canvas.ts';
import { getScenePreset } from '../../../state/store.ts';
import { Button } from '../../ui/Button.tsx';
import { ToolCard } from '../../tools/ToolCard.tsx';
import { useAsyncTask } from './use-async-task.ts';
import { usePresetChange } from './use-preset-change.ts';
import { ResourceStack } from '../../../materials/gpu/resource-stack.ts';

/** The parameters that determine the iteration counts. */
const ITERATION_KEYS = ['formula', 'hybrid', 'julia', 'view', 'maxIterations', 'escapeRadius', 'engine'] as const;

function waitForRender(signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const checkStatus = (): void => void (useCanvasStore.getState().status.isFinished && resolve());
    signal.addEventListener('abort', useCanvasStore.subscribe(checkStatus));
    signal.addEventListener('abort', () => reject(signal.reason));
    checkStatus();
  });
}

async function verifyDisplayedImage(
  signal: AbortSignal,
  onProgress: (progress: number) => void,
): Promise<VerificationResult> {
  await waitForRender(signal);
  const { host, frame, preview } = useCanvasStore.getState();
  const renderer = getActiveRenderer<MandelbrotRenderer>('mandelbrot')!;
  using resources = new ResourceStack();
  const engine = resources.add(createExactEngine(host!));
  return await verifyImage(engine, {
    preset: preview?.scene === 'mandelbrot' ? preview : getScenePreset('mandelbrot'),
    frame,
    maxIterations: renderer.limit,
    readPixelResults: (pixels) => renderer.readPixelResults(pixels),
    signal,
    onProgress,
  });
}

export function ImageVerifier(): ReactNode {
  const { state, start, close } = useAsyncTask<number, VerificationResult>();
  const isAvailable = useCanvasStore(hasWebGpu);
  usePresetChange((current, previous) => ITERATION_KEYS.some((key) => current[key] !== previous[key]) && close());
  // A resize, a playing animation or a new device also replaces the pixels that were checked.
  const onCanvasChange = useEffectEvent(close);
  useEffect(
    () =>
      useCanvasStore.subscribe(({ frame, preview, host }, previous) => {
        if (!isEqual(frame, previous.frame) || preview !== previous.preview || host !== previous.host) onCanvasChange();
      }),
    [],
  );
  return (
    <>
      <Button
        label="Check this image"
        title={isAvailable ? undefined : 'Checking the image needs WebGPU'}
        icon={ShieldCheck}
        variant="icon"
        disabled={!isAvailable}
        onClick={() => start(verifyDisplayedImage)}
      />
      {state && (
        <ToolCard title="Check" isBusy={!state.isDone} onClose={close}>
          {state.isDone ? (
            <VerificationReport {...state.result} />
          ) : (
            <>
              {state.progress === undefined ? 'Waiting for the image' : 'Iterating a sample in arbitrary precision'}
              <progress value={state.progress} />
            </>
          )}
        </ToolCard>
      )}
    </>
  );
}

function VerificationReport({ sampled, stable, agreeing }: VerificationResult): ReactNode {
  return (
    <>
      <strong role="status">
        {agreeing} of {stable} pixels agree with the exact engine.
      </strong>
      {stable < sampled && (
        <span className="text-muted">
          Another {sampled - stable} lie so near the set that a thousandth of a pixel changes their count.
        </span>
      )}
    </>
  );
}
