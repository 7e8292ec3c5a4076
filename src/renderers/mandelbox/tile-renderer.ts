import type { WebGPURenderer } from 'three/webgpu';
import { getDevice, GpuBuffer } from '../../materials/gpu/buffer.ts';
import type { EffectLevel } from '../../materials/mandelbox/shading/ray-shading.ts';
import type { DispatchParams, Raymarcher } from '../../materials/mandelbox/raymarcher.ts';
import { MAX_RAY_WORK } from '../../materials/mandelbox/marching/march-context.ts';
import { Framebuffer } from '../../materials/gpu/framebuffer.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import { ParameterError } from '../../parameters/parameter-error.ts';
import type { ResolvedView3D } from '../../camera/resolved-view.ts';
import type { ProgressCallback, Viewport } from '../scene-renderer.ts';
import { BatchRunner } from './batch-runner.ts';
import { FrameBudget } from './frame-budget.ts';
import type { PathRenderer } from './path-tracing/path-renderer.ts';
import type { PathProgram } from './path-tracing/tracer-cache.ts';
import { getWorkPerPixel } from './quality.ts';
import { getProgramKey, ShaderCache } from './shader-cache.ts';
import { SampleSchedule, type ScheduledViewport } from './sample-schedule.ts';

const MAX_ESTIMATE_COST = MAX_RAY_WORK / 16;
const DEFAULT_COST = 15;

/** Renders one view into the framebuffer, in batches of bounded duration. */
export class TileRenderer {
  readonly framebuffer: Framebuffer;
  readonly shaderCache: ShaderCache;
  readonly frameBudget: FrameBudget;
  readonly batchRunner: BatchRunner;
  /** Created on the first use of path tracing. */
  pathRenderer?: PathRenderer;
  private readonly disposeController = new AbortController();
  private raymarcher!: Raymarcher;
  private view?: ResolvedView3D;
  readonly gpuRenderer: WebGPURenderer;

  constructor(gpuRenderer: WebGPURenderer) {
    this.gpuRenderer = gpuRenderer;
    this.framebuffer = new Framebuffer(gpuRenderer);
    this.shaderCache = new ShaderCache(gpuRenderer, this.framebuffer);
    this.frameBudget = new FrameBudget(getDevice(gpuRenderer).queue);
    this.batchRunner = new BatchRunner(getDevice(gpuRenderer).queue);
  }

  setView(raymarcher: Raymarcher, view: ResolvedView3D): void {
    if (view === this.view) return;
    const cost = raymarcher.getSampleCost(view);
    if (cost > MAX_ESTIMATE_COST) {
      throw new ParameterError(
        ['iterations'],
        `with these formulas a point could take ${cost} steps; the limit is ${MAX_ESTIMATE_COST}`,
      );
    }
    if (!this.view || getProgramKey(view) !== getProgramKey(this.view)) this.frameBudget.restart();
    this.frameBudget.adjustForCost(cost / DEFAULT_COST / view.preset.marching.stepSize);
    if (!raymarcher.hasWavefront) this.shaderCache.releaseRecordBuffer();
    raymarcher.setView(view);
    [this.raymarcher, this.view] = [raymarcher, view];
  }

  /** Sets the uniforms to `view`, which must have the shaders of the current view. */
  setSampleView(view: ResolvedView3D): void {
    if (view === this.view) return;
    this.setView(this.raymarcher, view);
    if (view.preset.shading === 'path-traced') this.pathRenderer?.setSampleView(view);
  }

  createSchedule(
    viewport: ScheduledViewport,
    effects: EffectLevel = 'all',
    output: DispatchParams['output'] = viewport.isTransparent ? 'foreground' : 'colour',
  ): SampleSchedule {
    return new SampleSchedule(
      viewport,
      { effects, output },
      output === 'depth' ? 1 : getWorkPerPixel(this.view!.preset, effects),
    );
  }

  /** Submits about `budget` of work from `schedule`, and returns the work submitted. */
  submitBatch(schedule: SampleSchedule, budget: number): number {
    return schedule.advance(budget, (params) => this.raymarcher.submit(params));
  }

  runSchedule(schedule: SampleSchedule, signal?: AbortSignal, onProgress?: ProgressCallback): Promise<void> {
    return this.batchRunner.runSchedule(schedule, (maxWork) => this.submitBatch(schedule, maxWork), signal, onProgress);
  }

  /** Loads and compiles what `pathRenderer` needs for `view`. */
  async loadPathProgram(view: ResolvedView3D): Promise<PathProgram> {
    const [raymarcher, { PathRenderer }] = await Promise.all([
      this.shaderCache.compile(view),
      import('./path-tracing/path-renderer.ts'),
    ]);
    this.disposeController.signal.throwIfAborted();
    this.pathRenderer ??= new PathRenderer(this.gpuRenderer, this.framebuffer);
    return this.pathRenderer.tracers.loadProgram(raymarcher, view.preset);
  }

  /** Frees the buffers of path tracing, which are several times the size of the framebuffer. */
  stopPathTracing(): void {
    this.pathRenderer?.dispose();
    this.pathRenderer = undefined;
  }

  /** Returns `pathRenderer`, ready for the batches of an off-screen tile. */
  async startPathTracing(view: ResolvedView3D, viewport: Viewport): Promise<PathRenderer> {
    const program = await this.loadPathProgram(view);
    this.setView(await this.shaderCache.compile(view), view);
    this.pathRenderer!.setRequest({ program, view, viewport, isProgressive: false });
    return this.pathRenderer!;
  }

  /**
   * Returns four floats per pixel centre, as `DispatchParams.output` defines for 'depth'. Preserves the framebuffer.
   */
  async renderDepthTexels(view: ResolvedView3D, viewport: Viewport, signal?: AbortSignal): Promise<Float32Array> {
    const raymarcher = await this.shaderCache.compile(view);
    const { pixels } = this.framebuffer;
    using resources = new ResourceStack();
    const texels = resources.add(new GpuBuffer(this.gpuRenderer, 'vec4', viewport.tile.width * viewport.tile.height));
    const schedule = this.createSchedule({ ...viewport, samples: 1 }, 'none', 'depth');
    const submitBatch = (maxWork: number): number => {
      // The viewport may have set its own view since the last batch.
      this.setView(raymarcher, view);
      pixels.swap(texels);
      const work = this.submitBatch(schedule, maxWork);
      pixels.swap(texels);
      return work;
    };
    await this.batchRunner.runSchedule(schedule, submitBatch, signal);
    return new Float32Array(await texels.read());
  }

  dispose(): void {
    this.disposeController.abort();
    this.stopPathTracing();
    this.shaderCache.dispose();
    this.framebuffer.dispose();
  }
}
