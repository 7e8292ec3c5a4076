import { If, ivec4, uniform } from 'three/tsl';
import type { WebGPURenderer } from 'three/webgpu';
import { getSamplePosition } from '../../materials/mandelbrot/sample-grid.ts';
import type { IterateBindings } from '../../materials/mandelbrot/iterate/iterate-pass.ts';
import { GpuBuffer } from '../../materials/gpu/buffer.ts';
import { createPixelKernel, type PixelKernel } from '../../materials/gpu/kernel.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import { intBitsToVec4 } from '../../materials/tsl/bits.ts';
import type { StatisticBuffers } from './statistic-buffers.ts';
import { createExactEngine, type ExactEngine } from './exact/engine.ts';
import type { IterationEngine, IterationJob, BatchResult } from './iteration-engine.ts';

/** Enough to saturate a large GPU, and few enough for the canvas to update progressively. */
const POINTS_PER_BATCH = 2 ** 17;

/** Computes the pixels of the work queue with an `ExactEngine`, and scatters its output into the results buffer. */
export class ExactEngineAdapter implements IterationEngine {
  private readonly resources = new ResourceStack();
  private readonly engine: ExactEngine;
  private readonly indices: GpuBuffer<'uint'>;
  private readonly batchResults: GpuBuffer<'uvec4'>;
  private readonly scatterKernel: PixelKernel;
  private readonly bindings: IterateBindings;
  private readonly statistics: StatisticBuffers;
  /** The number of points in a batch that has statistics, and otherwise 0. */
  private readonly statisticsOffset = uniform(0, 'uint');

  constructor(gpuRenderer: WebGPURenderer, bindings: IterateBindings, statistics: StatisticBuffers) {
    this.statistics = statistics;
    this.bindings = bindings;
    this.engine = this.resources.add(createExactEngine({ gpuRenderer }));
    this.indices = this.resources.add(new GpuBuffer(gpuRenderer, 'uint'));
    this.batchResults = this.resources.add(new GpuBuffer(gpuRenderer, 'uvec4'));
    this.scatterKernel = this.resources.add(
      createPixelKernel(
        'scatter',
        (_, point) => {
          const index = this.indices.readOnly.element(point);
          bindings.results.node.element(index).assign(this.batchResults.readOnly.element(point));
          If(this.statisticsOffset.notEqual(0), () => {
            const bits = this.batchResults.readOnly.element(point.add(this.statisticsOffset));
            statistics.values.node.element(index).assign(intBitsToVec4(ivec4(bits)));
          });
          bindings.workQueue.add('dequeued');
        },
        [64, 1],
      ),
    );
  }

  async runBatch({ view, limit, compute, signal, reportStatus }: IterationJob): Promise<BatchResult> {
    const { workQueue, grid } = this.bindings;
    const { queued, dequeued } = await workQueue.read();
    if (signal.aborted || dequeued === queued) return { isFinished: true };
    const indices = new Uint32Array(
      await workQueue.queue.read(Math.min(POINTS_PER_BATCH, queued - dequeued), dequeued),
    );
    const points = new Float32Array(2 * indices.length);
    indices.forEach((index, point) =>
      points.set(getSamplePosition(view.frame, view.tile, index, grid.jitter.value), 2 * point),
    );

    const getStatus = (batchProgress: number): BatchResult => ({
      isFinished: false,
      activity: 'Iterating exactly',
      progress: (dequeued + batchProgress * indices.length) / queued,
    });
    const onProgress = (batchProgress: number): void => reportStatus(getStatus(batchProgress));
    const accumulator = view.preset.orbitStatistic && this.statistics.accumulator;
    const words = await this.engine.iterate({
      preset: view.preset,
      frame: view.frame,
      points,
      maxIterations: limit,
      accumulator,
      signal,
      onProgress,
    });
    signal.throwIfAborted();
    this.statisticsOffset.value = accumulator ? indices.length : 0;
    this.indices.extend(indices, 0);
    this.batchResults.extend(words, 0);
    compute([this.scatterKernel.withDispatchSize({ width: indices.length, height: 1 })]);
    return getStatus(1);
  }

  dispose(): void {
    this.resources.dispose();
  }
}
