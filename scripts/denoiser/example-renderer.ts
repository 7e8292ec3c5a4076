import { vec2 } from 'three/tsl';
import type { WebGPURenderer } from 'three/webgpu';
import { resolveView3D } from '../../src/camera/resolved-view.ts';
import { GpuBuffer } from '../../src/materials/gpu/buffer.ts';
import { createPixelKernel, type PixelKernel } from '../../src/materials/gpu/kernel.ts';
import { ResourceStack } from '../../src/materials/gpu/resource-stack.ts';
import { GuideRays, MAX_FITTED_PATHS } from '../../src/materials/mandelbox/display/denoiser/guide-rays.ts';
import { getWorkPerPath } from '../../src/renderers/mandelbox/path-tracing/accumulation.ts';
import { GuideTracing } from '../../src/renderers/mandelbox/path-tracing/guide-tracing.ts';
import { TileRenderer } from '../../src/renderers/mandelbox/tile-renderer.ts';
import type { Example } from './examples.ts';

/** As the constants of the same names in examples.py. */
const SAMPLE_COUNTS = [1, 4, 16, 64, 128, 256, 512];
const PREDICTION_RAY_COUNTS = [4, 16, 64, 128, 256];
/** A prediction fits one path for this many camera rays. */
const RAYS_PER_PATH = 4;
const VECTORS_PER_PREDICTION = 4;

/** Renders what the denoiser reads, in the format of `read_example` in examples.py. */
export class ExampleRenderer {
  private readonly resources = new ResourceStack();
  private readonly tileRenderer: TileRenderer;
  private readonly guideRays: GuideRays;
  private readonly predictions: GpuBuffer<'vec4'>;
  private readonly predictionKernel: PixelKernel;

  constructor(gpuRenderer: WebGPURenderer) {
    const { resources } = this;
    this.tileRenderer = resources.add(new TileRenderer(gpuRenderer));
    this.guideRays = resources.add(new GuideRays(gpuRenderer));
    this.predictions = resources.add(new GpuBuffer(gpuRenderer, 'vec4'));
    this.predictionKernel = resources.add(
      createPixelKernel('storePrediction', (pixel, index) => {
        const { rays, paths } = this.guideRays.predictLight(vec2(pixel).add(this.guideRays.grid.origin).toConst());
        for (const [offset, guide] of [...rays, ...paths].entries())
          this.predictions.node.element(index.mul(VECTORS_PER_PREDICTION).add(offset)).assign(guide);
      }),
    );
  }

  /**
   * Returns the width and height as two u32, the means and the guides at each of `SAMPLE_COUNTS`, and the light
   * predictions at each of `PREDICTION_RAY_COUNTS`.
   */
  async renderExample({ preset, frame, tile }: Example): Promise<Uint8Array[]> {
    const { tileRenderer } = this;
    const { gpuRenderer, batchRunner } = tileRenderer;
    const view = resolveView3D({ ...preset, pathTracing: { ...preset.pathTracing, bloom: 0 } }, frame);
    const { tracer } = await tileRenderer.loadPathProgram(view);
    const [snapshots, predictions] = [[] as ArrayBuffer[], [] as ArrayBuffer[]];
    for (const samples of SAMPLE_COUNTS) {
      const pathRenderer = await tileRenderer.startPathTracing(view, { frame, tile, samples });
      const { schedule, viewport } = pathRenderer.samples!;
      await batchRunner.runSchedule(schedule, (maxWork) => pathRenderer.submitBatch(maxWork));
      const { means, guides } = pathRenderer.radiance;
      snapshots.push(...(await Promise.all([means, guides.surface, guides.lighting].map((buffer) => buffer.read()))));
      if (!PREDICTION_RAY_COUNTS.includes(samples)) continue;
      const pathCount = Math.min(samples / RAYS_PER_PATH, MAX_FITTED_PATHS);
      const request = { pathCount, cameraRayCount: samples, workPerPath: getWorkPerPath(preset) };
      const tracing = new GuideTracing(gpuRenderer, this.guideRays, viewport, request);
      await batchRunner.runSchedule(tracing, (maxWork) => tracing.submitBatch(tracer, maxWork));
      this.predictions.resize(means.length * VECTORS_PER_PREDICTION);
      gpuRenderer.compute(this.predictionKernel.withDispatchSize(viewport.tile));
      predictions.push(await this.predictions.read());
    }
    const { width, height } = tileRenderer.pathRenderer!.radiance.region;
    return [Uint32Array.of(width, height).buffer, ...snapshots, ...predictions].map((part) => new Uint8Array(part));
  }

  dispose(): void {
    this.resources.dispose();
  }
}
