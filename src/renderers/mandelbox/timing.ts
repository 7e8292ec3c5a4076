import { QuadMesh, RenderTarget } from 'three/webgpu';
import { getDevice } from '../../materials/gpu/buffer.ts';
import { waitForQueue } from '../../materials/gpu/queue.ts';
import { createFullFrameDispatch } from '../../materials/mandelbox/raymarcher.ts';
import { resolveView3D } from '../../camera/resolved-view.ts';
import type { Size } from '../../math/geometry.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { createFullViewport, type Timing } from '../scene-renderer.ts';
import type { TileRenderer } from './tile-renderer.ts';

/** Up to this many frames are queued together, which amortises the latency of the final wait. */
const MAX_FRAMES = 20;
const RUN_MILLISECONDS = 100;

/** The material is timed only below this frame time: its draw call cannot be split, and is 30× slower on some GPUs. */
const MAX_MILLISECONDS_FOR_MATERIAL = 3;

/**
 * In the result, `stages.cones` is the time of the prepasses, and `stages.material` that of a frame by the material.
 */
export async function measureFrame(tileRenderer: TileRenderer, preset: MandelboxPreset, frame: Size): Promise<Timing> {
  const { gpuRenderer } = tileRenderer;
  const { budget } = tileRenderer.batchRunner;
  const view = resolveView3D(preset, frame);
  const raymarcher = await tileRenderer.shaderCache.compile(view);

  async function measureMeanMilliseconds(frameCount: number, draw: () => void): Promise<number> {
    const startTime = performance.now();
    tileRenderer.setView(raymarcher, resolveView3D(preset, frame));
    for (let frameIndex = 0; frameIndex < frameCount; frameIndex++) draw();
    await waitForQueue(getDevice(gpuRenderer).queue);
    return (performance.now() - startTime) / frameCount;
  }

  async function measureMaterial(): Promise<number> {
    const target = new RenderTarget(frame.width, frame.height, { depthBuffer: false });
    const quad = new QuadMesh(raymarcher.material);
    gpuRenderer.setRenderTarget(target);
    const draw = (): void => {
      gpuRenderer.compute(raymarcher.getPrepasses(createFullFrameDispatch(frame)));
      quad.render(gpuRenderer);
    };
    await gpuRenderer.compileAsync(quad, quad.camera);
    await measureMeanMilliseconds(1, draw);
    const milliseconds = await measureMeanMilliseconds(2, draw);
    gpuRenderer.setRenderTarget(null);
    target.dispose();
    return milliseconds;
  }

  tileRenderer.setView(raymarcher, view);
  tileRenderer.framebuffer.resize(frame);
  // This measures the throughput for this view.
  const trial = tileRenderer.createSchedule(createFullViewport(frame));
  await tileRenderer.runSchedule(trial);
  const frameCount = Math.min(MAX_FRAMES, Math.ceil((budget.rate * RUN_MILLISECONDS) / trial.workPerSample));
  const milliseconds = await measureMeanMilliseconds(frameCount, () => {
    const schedule = tileRenderer.createSchedule(createFullViewport(frame));
    while (!schedule.isFinished) tileRenderer.submitBatch(schedule, budget.getWork(RUN_MILLISECONDS));
  });
  if (milliseconds > MAX_MILLISECONDS_FOR_MATERIAL) return { milliseconds, stages: {} };
  const cones = await measureMeanMilliseconds(
    frameCount,
    () => void gpuRenderer.compute(raymarcher.getPrepasses(createFullFrameDispatch(frame))),
  );
  return { milliseconds, stages: { cones, material: await measureMaterial() } };
}
