import { clamp } from 'es-toolkit';
import type { WebGPURenderer } from 'three/webgpu';
import { getDevice } from '../../materials/gpu/buffer.ts';
import { BLOCK_SIZE, OccupancyPass } from '../../materials/mandelbox/mesh/occupancy-pass.ts';
import { MAX_RANGE_LENGTH, type RangeKernel } from '../../materials/mandelbox/mesh/range-kernel.ts';
import type { Solid, SolidSettings } from '../../materials/mandelbox/mesh/solid.ts';
import { createBlockGrid, getWordCount, WORD_BITS, type Grid } from '../../mesh/grid.ts';
import { BatchRunner } from '../../renderers/mandelbox/batch-runner.ts';
import type { ProgressCallback } from '../../renderers/scene-renderer.ts';

/** The samples in one of `BatchRunner`'s units of work, which is the ray of one pixel. */
const ESTIMATES_PER_WORK = 32;
/** Bounds a batch that leaves empty space, where the measured rate says nothing about the cost of a sample. */
const MAX_BATCH_STEPS = 2 ** 32;
const SLAB_WORDS = 2 ** 17;
/** A block is skipped if the estimate at its centre exceeds this multiple of its radius. */
const BLOCK_SAFETY_FACTOR = 1.5;

/** Evaluates a `Solid` on the GPU, in batches of bounded duration. */
export class SolidSampler {
  readonly occupancy: OccupancyPass;
  private readonly batchRunner: BatchRunner;
  private readonly gpuRenderer: WebGPURenderer;
  private readonly solid: Solid;
  /** The most formula steps in one estimate. */
  private readonly estimateCost: number;
  private readonly signal: AbortSignal;

  constructor(gpuRenderer: WebGPURenderer, solid: Solid, estimateCost: number, signal: AbortSignal) {
    this.gpuRenderer = gpuRenderer;
    this.solid = solid;
    this.estimateCost = estimateCost;
    this.signal = signal;
    this.occupancy = new OccupancyPass(gpuRenderer, solid);
    this.batchRunner = new BatchRunner(getDevice(gpuRenderer).queue);
  }

  /** Returns the occupancy of `grid`. Only the blocks near the solid are sampled. */
  async sampleOccupancy(grid: Grid, settings: SolidSettings, onProgress?: ProgressCallback): Promise<Uint32Array> {
    const blockGrid = createBlockGrid(grid, BLOCK_SIZE);
    const blockRadius = (Math.hypot(...grid.spacing) * (BLOCK_SIZE - 1)) / 2;
    this.solid.set(settings);
    this.occupancy.setBlocks();
    this.occupancy.setBlocks({
      grid: blockGrid,
      bits: await this.sampleGrid(blockGrid, BLOCK_SAFETY_FACTOR * blockRadius),
    });
    return this.sampleGrid(grid, 0, onProgress);
  }

  /** Runs `kernel` on the indices below `count`. Each takes up to `estimateCount` distance estimates. */
  runKernel(kernel: RangeKernel, count: number, estimateCount: number, onProgress?: ProgressCallback): Promise<void> {
    const maxLength = Math.min(MAX_RANGE_LENGTH, MAX_BATCH_STEPS / (estimateCount * this.estimateCost));
    const workPerIndex = estimateCount / ESTIMATES_PER_WORK;
    const schedule = { isFinished: count === 0, progress: 0 };
    let first = 0;
    const submitBatch = (maxWork: number): number => {
      const length = Math.min(Math.floor(clamp(maxWork / workPerIndex, 1, maxLength)), count - first);
      void this.gpuRenderer.compute(kernel.withRange(first, length));
      first += length;
      Object.assign(schedule, { isFinished: first === count, progress: first / count });
      return length * workPerIndex;
    };
    return this.batchRunner.runSchedule(schedule, submitBatch, this.signal, onProgress);
  }

  dispose(): void {
    this.occupancy.dispose();
  }

  private async sampleGrid(grid: Grid, margin: number, onProgress?: ProgressCallback): Promise<Uint32Array> {
    const bits = new Uint32Array(getWordCount(grid));
    const slabLayers = Math.ceil(SLAB_WORDS / grid.layerWords);
    for (let firstLayer = 0; firstLayer < grid.counts[2]; firstLayer += slabLayers) {
      const layerCount = Math.min(slabLayers, grid.counts[2] - firstLayer);
      const wordCount = layerCount * grid.layerWords;
      this.occupancy.startSlab(grid, firstLayer, layerCount, margin);
      await this.runKernel(this.occupancy.kernel, wordCount * WORD_BITS, 1, (progress) =>
        onProgress?.((firstLayer + progress * layerCount) / grid.counts[2]),
      );
      bits.set(new Uint32Array(await this.occupancy.bits.read(wordCount)), firstLayer * grid.layerWords);
    }
    return bits;
  }
}
