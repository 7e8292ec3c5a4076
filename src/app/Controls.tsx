import { lazy, Suspense, useEffect, useState, type ReactNode } from 'react';
import { ExportableStatus } from '../controls/files/ExportableStatus.tsx';
import { FileDrop } from '../controls/files/FileDrop.tsx';
import { Hint } from '../controls/Hint.tsx';
import { useKeyPress } from '../controls/keys/use-keys.ts';
import { MandelboxControls } from '../controls/mandelbox/MandelboxControls.tsx';
import { MandelbrotControls } from '../controls/mandelbrot/MandelbrotControls.tsx';
import { MandelbrotTools } from '../controls/mandelbrot/tools/MandelbrotTools.tsx';
import { OutputTools } from '../controls/output/OutputTools.tsx';
import { Panel } from '../controls/panel/Panel.tsx';
import { StatusLine } from '../controls/StatusLine.tsx';
import { Toolbar } from '../controls/Toolbar.tsx';
import { Outlet } from '../controls/ui/Portal.tsx';
import { getDuration } from '../presets/animation.ts';
import type { Scene } from '../presets/preset.ts';
import { useOpenedLink } from '../state/link.ts';
import { showNotification } from '../state/notifications.ts';
import { hasWebGpu, useCanvasStore } from '../state/canvas.ts';
import { usePresetStore, useScene } from '../state/store.ts';
import { WebGlNotice } from './notices.tsx';

const MandelboxTools = lazy(() => import('../controls/mandelbox/tools/MandelboxTools.tsx'));
const EmbeddedPlayer = lazy(() => import('../controls/output/video/EmbeddedPlayer.tsx'));

const SCENE_CONTROLS: Record<Scene, ReactNode> = {
  mandelbrot: (
    <>
      <MandelbrotControls />
      <MandelbrotTools />
    </>
  ),
  mandelbox: (
    <>
      <MandelboxControls />
      <Suspense>
        <MandelboxTools />
      </Suspense>
      <ExportableStatus />
    </>
  ),
};

/** Navigation and playback. The outlet shows the consent card of a view that has shader code. */
export function EmbeddedControls(): ReactNode {
  const { fragment } = useOpenedLink();
  const isAnimated = usePresetStore(
    ({ preset }) => preset.animation !== undefined && getDuration(preset.animation) > 0,
  );
  return (
    <>
      <div className="controls">
        <Outlet name="corner" />
        <Suspense>{isAnimated && <EmbeddedPlayer key={fragment} />}</Suspense>
      </div>
      {useScene() === 'mandelbrot' ? <MandelbrotControls /> : <MandelboxControls />}
    </>
  );
}

/** The whole user interface, laid over the canvas. */
export function Controls(): ReactNode {
  const scene = useScene();
  const isWebGpu = useCanvasStore(hasWebGpu);
  const [hiddenBy, setHiddenBy] = useState<'key' | 'button'>();
  useKeyPress('hideControls', () => setHiddenBy(hiddenBy ? undefined : 'key'));
  useEffect(() => {
    if (hiddenBy !== 'button') return;
    // A drag or a pinch fires no click event, so navigation leaves the controls hidden.
    function showControls({ target }: MouseEvent): void {
      if (!(target as Element).closest('.notification')) setHiddenBy(undefined);
    }
    // A GPU reset replaces the canvas, so this listens on `window`. The button's own click is past the capture phase.
    addEventListener('click', showControls, { capture: true });
    return () => removeEventListener('click', showControls, { capture: true });
  }, [hiddenBy]);

  function hideUntilTapped(): void {
    setHiddenBy('button');
    showNotification('Tap the image to bring the controls back.');
  }

  return (
    <div hidden={hiddenBy !== undefined}>
      <Outlet name="overlay" />
      <div className="controls">
        <Toolbar onHide={hideUntilTapped} />
        <Outlet name="tools" className="surface" />
        <Panel />
        <Outlet name="corner" />
        <Outlet name="dock" />
        <StatusLine />
      </div>
      {SCENE_CONTROLS[scene]}
      <OutputTools />
      <FileDrop />
      <Hint />
      {!isWebGpu && <WebGlNotice />}
    </div>
  );
}
