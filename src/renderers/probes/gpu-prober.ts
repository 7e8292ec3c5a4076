import { groupBy } from 'es-toolkit';
import type { WebGPURenderer } from 'three/webgpu';
import type { DepthImage, Probe, ProbeSearch } from '../../camera/probe.ts';
import type { ResolvedView3D } from '../../camera/resolved-view.ts';
import { getShapeKey } from '../../formulas/3d/distance.ts';
import { getDevice } from '../../materials/gpu/buffer.ts';
import { createFormulaField } from '../../materials/mandelbox/fields/distance-field.ts';
import { assertShaderCompiles } from '../../materials/mandelbox/fields/user-field.ts';
import { CHANNEL_COUNT, CHANNELS, ProbeKernel } from '../../materials/mandelbox/probes/probe-kernel.ts';
import { runSearchAsync } from '../../math/search.ts';
import { DEFAULT_IMAGE } from '../../presets/image.ts';
import { assertShaderAllowed } from '../../presets/mandelbox/shader-allowlist.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { LruCache } from '../lru-cache.ts';
import { createField } from '../mandelbox/shader-parts.ts';
import { WorkBudget, type WorkBudgetPolicy } from '../work-budget.ts';

/** `channels` has `CHANNEL_COUNT` floats per ray. Only a probe with a `pixelSize` has normals and colour sources. */
export interface SurfaceImage extends DepthImage {
  channels: Float32Array;
}

export type SurfaceSearch<Result> = ProbeSearch<Result, SurfaceImage>;

export interface CastOptions {
  signal?: AbortSignal;
  /** A view that uses perturbation. The probes are then relative to its camera, in its unit. */
  deepView?: ResolvedView3D;
}

const MAX_PROGRAM_COUNT = 12;
/** Stands in for `iterations: "auto"`, which would differ for each probe. */
const AUTO_ITERATIONS = 32;
/** Work is in rays. */
const PROBE_POLICY: WorkBudgetPolicy = {
  initialRate: 200,
  minRate: 0,
  maxRate: 2 ** 24,
  trialMilliseconds: 20,
  maxGrowth: 8,
  maxBatchMilliseconds: 50,
};
/** Bounds the result buffer at 8 MB. */
const MAX_BATCH_RAYS = 2 ** 18;

/** The kernel of one shape key. The cost of a ray depends on the kind of probe, so each grid has its own budget. */
class ProbeProgram {
  readonly kernel: Promise<ProbeKernel>;
  private readonly budgets = new Map<number, WorkBudget>();

  constructor(gpuRenderer: WebGPURenderer, view: ResolvedView3D) {
    this.kernel = compileKernel(gpuRenderer, view);
  }

  getBudget(raysPerProbe: number): WorkBudget {
    if (!this.budgets.has(raysPerProbe)) this.budgets.set(raysPerProbe, new WorkBudget(PROBE_POLICY));
    return this.budgets.get(raysPerProbe)!;
  }

  dispose(): void {
    // A failed compilation has nothing to dispose, and `cast` has reported it.
    this.kernel.then((kernel) => kernel.dispose()).catch(() => {});
  }
}

/** Whether one dispatch can hold several shapes. Other fields keep their parameters in uniforms. */
const hasConstantTable = ({ preset, isDeep }: ResolvedView3D): boolean => !preset.distanceFunction && !isDeep;

async function compileKernel(gpuRenderer: WebGPURenderer, view: ResolvedView3D): Promise<ProbeKernel> {
  await assertShaderCompiles(getDevice(gpuRenderer), view.preset);
  const uniformField = hasConstantTable(view) ? undefined : await createField(gpuRenderer, view);
  const kernel = new ProbeKernel(
    gpuRenderer,
    (bindConstants) => uniformField ?? createFormulaField(view.preset, bindConstants),
    view.preset.marching.side === 'outside',
  );
  await gpuRenderer.compileComputeAsync(kernel.node);
  return kernel;
}

/** Probes always use sphere tracing. */
const createProbeView = (preset: MandelboxPreset): ResolvedView3D => ({
  preset: { ...preset, marching: { ...preset.marching, mandelbulb3d: undefined } },
  frame: DEFAULT_IMAGE,
  iterations: preset.iterations === 'auto' ? AUTO_ITERATIONS : preset.iterations,
  isInside: false,
  isDeep: false,
  unit: 1,
});

function toImage(probe: Probe, channels: Float32Array): SurfaceImage {
  const depths = new Float32Array(channels.length / CHANNEL_COUNT);
  for (let index = 0; index < depths.length; index++) depths[index] = channels[index * CHANNEL_COUNT + CHANNELS.depth]!;
  return { probe, depths, channels };
}

/** Marches probes on the GPU, in batches of bounded duration. The results do not depend on the batching. */
export class GpuProber {
  private readonly programs = new LruCache<ProbeProgram>(MAX_PROGRAM_COUNT);
  private readonly gpuRenderer: WebGPURenderer;

  constructor(gpuRenderer: WebGPURenderer) {
    this.gpuRenderer = gpuRenderer;
  }

  /** The presets of `probes` must have the same formulas, marching settings and clip planes. */
  async cast(probes: Probe[], options: CastOptions = {}): Promise<SurfaceImage[]> {
    const groups = groupBy(probes, ({ grid, preset }) =>
      JSON.stringify([grid, preset.distanceFunction && [preset.distanceFunction.values, preset.iterations]]),
    );
    const images = new Map<Probe, SurfaceImage>();
    for (const group of Object.values(groups))
      for await (const image of this.castGroup(group, options)) images.set(image.probe, image);
    return probes.map((probe) => images.get(probe)!);
  }

  run<Result>(search: SurfaceSearch<Result>, options?: CastOptions): Promise<Result> {
    return runSearchAsync(search, (probes) => this.cast(probes, options));
  }

  dispose(): void {
    this.programs.dispose();
  }

  private async *castGroup(probes: Probe[], { signal, deepView }: CastOptions): AsyncGenerator<SurfaceImage> {
    const { preset, grid } = probes[0]!;
    assertShaderAllowed(preset);
    const view = deepView ?? createProbeView(preset);
    const key = JSON.stringify([
      preset.distanceFunction?.code ?? getShapeKey(preset),
      preset.marching.side,
      view.isDeep,
    ]);
    const raysPerProbe = grid.width * grid.height;
    for (let start = 0; start < probes.length;) {
      signal?.throwIfAborted();
      const program = this.programs.getOrCreate(key, () => new ProbeProgram(this.gpuRenderer, view));
      const kernel = await program.kernel;
      signal?.throwIfAborted();
      const budget = program.getBudget(raysPerProbe);
      const maxRays = Math.min(MAX_BATCH_RAYS, budget.getWork(PROBE_POLICY.maxBatchMilliseconds));
      const batch = probes.slice(start, (start += Math.max(1, Math.floor(maxRays / raysPerProbe))));
      const startTime = performance.now();
      const channels = await kernel.cast(view, batch);
      const elapsed = performance.now() - startTime;
      budget.recordBatch(batch.length * raysPerProbe, elapsed, PROBE_POLICY.maxBatchMilliseconds);
      const length = raysPerProbe * CHANNEL_COUNT;
      yield* batch.map((probe, index) => toImage(probe, channels.subarray(index * length, (index + 1) * length)));
    }
  }
}
