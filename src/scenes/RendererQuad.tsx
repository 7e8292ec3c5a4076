import { useFrame, useThree } from '@react-three/fiber';
import { useEffect, useRef, type ReactNode } from 'react';
import type { Mesh, WebGPURenderer } from 'three/webgpu';
import { shallow } from 'zustand/shallow';
import { watchForShaderErrors } from '../materials/gpu/shader-errors.ts';
import type { Size } from '../math/geometry.ts';
import type { Preset, Scene } from '../presets/preset.ts';
import type { Host } from '../renderers/host.ts';
import {
  createFullViewport,
  type SceneRenderer,
  type RenderStatus,
  type InteractiveRenderer,
} from '../renderers/scene-renderer.ts';
import { showError } from '../state/notifications.ts';
import { applyStructuralSharing } from '../parameters/paths.ts';
import { getDisplayedPreset, useCanvasStore } from '../state/canvas.ts';
import { getCurrentPreset, usePresetStore } from '../state/store.ts';
import { useFrameCallbackStore } from '../state/frame-callbacks.ts';
import type { GraphicsBackend } from '../platform/browser/backend.ts';
import { useFrameCallbackLoop } from './use-frame-callback-loop.ts';

export interface SceneProps {
  host: Host;
  backend: GraphicsBackend;
}

/** A positive priority runs last, and disables Fiber's own render call. */
const RENDER_PRIORITY = 1;

const FAILED_STATUS: RenderStatus = { isFinished: true, notice: 'This view could not be drawn.' };

/** three would request animation frames for a finished view too. Its next render or compute call restarts the loop. */
const stopAnimationLoop = (gpuRenderer: WebGPURenderer): void =>
  (Reflect.get(gpuRenderer, '_animation') as { stop(): void }).stop();

/** A full-screen quad that mounts the renderer of `scene`, passes it the displayed preset, and requests frames until it finishes. */
export function RendererQuad({ scene, host, backend }: SceneProps & { scene: Scene }): ReactNode {
  const invalidate = useThree((three) => three.invalidate);
  const getThree = useThree((three) => three.get);
  const quad = useRef<Mesh>(null);
  const lastRequest = useRef<{ renderer: InteractiveRenderer; preset: Preset; frame: Size }>(undefined);
  /** The GPU renderer's count of render and compute calls after the last redraw. */
  const redrawnCallCount = useRef(0);
  useFrameCallbackLoop();

  useEffect(() => {
    const getRequestedPreset = (): Preset => useCanvasStore.getState().preview ?? getCurrentPreset();

    function mountRenderer(): { initialPreset: Preset; unmount(): void } {
      const disposeController = new AbortController();
      const renderer = backend.createRenderer(scene, host);
      const redraw = (): HTMLCanvasElement => {
        quad.current!.material = renderer.material;
        host.gpuRenderer.render(getThree().scene, getThree().camera);
        stopAnimationLoop(host.gpuRenderer);
        return host.gpuRenderer.domElement;
      };
      const shaderFailure = watchForShaderErrors(host.gpuRenderer, disposeController.signal);
      shaderFailure.addEventListener('abort', () => {
        (renderer as Partial<SceneRenderer>).reset?.();
        useCanvasStore.setState({ shaderError: shaderFailure.reason });
        showError(shaderFailure.reason);
        requestRender();
      });
      useCanvasStore.setState({ mounted: { scene, renderer, redraw }, status: { isFinished: false } });
      return {
        initialPreset: getRequestedPreset(),
        unmount() {
          disposeController.abort();
          useCanvasStore.setState({ mounted: undefined, shaderError: undefined });
          renderer.dispose();
        },
      };
    }

    function requestRender(): void {
      // A renderer caches a rejected pipeline and then skips its pass silently, so a changed preset gets a new renderer.
      if (useCanvasStore.getState().shaderError && getRequestedPreset() !== current.initialPreset) {
        current.unmount();
        current = mountRenderer();
      }
      const preset = getRequestedPreset();
      if (preset.scene === scene) useCanvasStore.getState().mounted?.renderer.precompile?.(preset);
      useCanvasStore.setState(({ status }) => ({
        status: applyStructuralSharing(status, { ...status, isFinished: false }),
      }));
      invalidate();
    }

    let current = mountRenderer();
    const unsubscribers = [
      usePresetStore.subscribe((state, previous) => state.preset !== previous.preset && requestRender()),
      useCanvasStore.subscribe((state, previous) => state.preview !== previous.preview && requestRender()),
      useCanvasStore.subscribe(
        (state, previous) => state.pausedPreset !== previous.pausedPreset && !state.status.isFinished && invalidate(),
      ),
      useFrameCallbackStore.subscribe(requestRender),
    ];
    requestRender();
    return () => {
      for (const unsubscribe of unsubscribers) unsubscribe();
      current.unmount();
    };
  }, [scene, host, backend, invalidate, getThree]);

  function renderFrame(renderer: InteractiveRenderer, preset: Preset, frame: Size): RenderStatus {
    try {
      if (!shallow(lastRequest.current, { renderer, preset, frame }))
        renderer.setPreset(preset, createFullViewport(frame, preset.samples));
      lastRequest.current = { renderer, preset, frame };
      return renderer.renderFrame();
    } catch (error) {
      showError(error);
      return FAILED_STATUS;
    }
  }

  useFrame(({ gl }) => {
    const { mounted, shaderError, pausedPreset, frame: previousFrame } = useCanvasStore.getState();
    const preset = getDisplayedPreset();
    if (mounted?.scene !== preset.scene || !quad.current) return;
    const frame = applyStructuralSharing(previousFrame, { width: gl.domElement.width, height: gl.domElement.height });
    const previousRequest = lastRequest.current;
    const status = shaderError ? FAILED_STATUS : renderFrame(mounted.renderer, preset, frame);
    // While the renderer only waits for a shader, a reference orbit or earlier frames, the canvas keeps its image.
    const { info } = host.gpuRenderer;
    const drawnRequest = mounted.renderer.needsPassToChange ? { ...previousRequest, preset } : previousRequest;
    if (status.isFinished || info.calls !== redrawnCallCount.current || !shallow(lastRequest.current, drawnRequest))
      mounted.redraw();
    redrawnCallCount.current = info.calls;
    const isPaused = status.isAccumulating && preset === pausedPreset;
    const shownStatus = isPaused ? { ...status, activity: 'Paused for the export' } : status;
    useCanvasStore.setState({ frame, status: applyStructuralSharing(useCanvasStore.getState().status, shownStatus) });
    if (!status.isFinished && !isPaused) invalidate();
  }, RENDER_PRIORITY);

  return (
    <mesh ref={quad} frustumCulled={false}>
      <planeGeometry args={[2, 2]} />
    </mesh>
  );
}
