import { isEqual } from 'es-toolkit';
import type { ComputeNode } from 'three/webgpu';
import { GpuBuffer } from '../../materials/gpu/buffer.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import { createCopyPasses, type CopyPasses } from '../../materials/mandelbrot/copy-pass.ts';
import { SampleGrid, getResultCount, addApron } from '../../materials/mandelbrot/sample-grid.ts';
import { REPLAY_ROWS } from '../../materials/mandelbrot/statistic-buffer.ts';
import { PIXEL_ROWS } from '../../materials/mandelbrot/iterate/pixel-state.ts';
import { WorkQueue } from '../../materials/mandelbrot/iterate/work-queue.ts';
import { ReferenceBuffers } from '../../materials/mandelbrot/iterate/reference-buffers.ts';
import { PROBE_COUNT } from '../../perturbation/probe.ts';
import { MIN_AUTOMATIC_LIMIT } from '../../perturbation/iteration-limit.ts';
import type { Host } from '../host.ts';
import { getSampleJitter } from '../jitter.ts';
import { getMaxAutomaticLimit, estimateIterationLimit } from './auto-iterations.ts';
import { ExactEngineAdapter } from './exact-engine-adapter.ts';
import { PerturbationEngine } from './perturbation-engine.ts';
import type { BatchOptions, IterationEngine, IterationJob, BatchResult } from './iteration-engine.ts';
import { ReferenceCache } from './reference-cache.ts';
import { StatisticBuffers } from './statistic-buffers.ts';
import { isSameFrame, isIntegerPan, computeReprojection, resolveView2D, type ResolvedView2D } from './resolved-view.ts';

/**
 * Computes and stores the iteration results of a view, and reuses them across views. It is independent of colouring.
 */
export class IterationBuffer {
  /** The results at the pixel centres. */
  readonly results: GpuBuffer<'uvec4'>;
  /** Holds the previous results during reprojection and, once `isComplete`, those of the current supersample. */
  readonly backBuffer: GpuBuffer<'uvec4'>;
  readonly statistics: StatisticBuffers;
  readonly grid = new SampleGrid();
  readonly workQueue: WorkQueue;
  readonly referenceCache: ReferenceCache;
  view?: ResolvedView2D;
  limit = MIN_AUTOMATIC_LIMIT;
  /** Every result at the pixel centres is final. */
  isComplete = false;

  private readonly resources = new ResourceStack();
  private readonly referenceBuffers: ReferenceBuffers;
  private readonly copyPasses: CopyPasses;
  private readonly engines: Record<'fast' | 'exact', IterationEngine>;
  private isLimitConverged = false;
  /** Finds the automatic limit for the exact engines, which have no interior detection. Created on first use. */
  private probeBuffer?: IterationBuffer;
  private jobController = new AbortController();
  private readonly host: Host;

  constructor(host: Host) {
    this.host = host;
    const { gpuRenderer } = host;
    this.results = this.resources.add(new GpuBuffer(gpuRenderer, 'uvec4'));
    this.backBuffer = this.resources.add(new GpuBuffer(gpuRenderer, 'uvec4'));
    const statistics = (this.statistics = this.resources.add(new StatisticBuffers(host)));
    this.workQueue = this.resources.add(new WorkQueue(gpuRenderer));
    this.referenceBuffers = this.resources.add(new ReferenceBuffers(gpuRenderer));
    this.referenceCache = this.resources.add(new ReferenceCache(host, this.referenceBuffers));
    const bindings = {
      grid: this.grid,
      workQueue: this.workQueue,
      results: this.results,
      reference: this.referenceBuffers,
      createReplay: () => statistics.createReplay(),
    };
    this.copyPasses = this.resources.add(
      createCopyPasses({
        ...bindings,
        limit: this.referenceBuffers.limit,
        previous: this.backBuffer,
        statistics: statistics.values,
        previousStatistics: statistics.backValues,
      }),
    );
    this.engines = {
      fast: this.resources.add(new PerturbationEngine(gpuRenderer, bindings, this.referenceCache)),
      exact: this.resources.add(new ExactEngineAdapter(gpuRenderer, bindings, statistics)),
    };
  }

  /** Keeps the results that are valid for `view`, and queues the others. Returns false if nothing has changed. */
  setView(view: ResolvedView2D): boolean {
    const previousView = this.view;
    const { maxIterations } = view.preset;
    const isSameProbe =
      previousView !== undefined &&
      isSameFrame(previousView, view) &&
      previousView.preset.maxIterations === maxIterations;
    if (isSameProbe && isEqual(previousView.tile, view.tile)) return false;
    if (isSameProbe) this.startJob(view, this.limit);
    else {
      // A nearby view's limit is a good initial value, and the converged limit does not depend on the initial value.
      const isNearby =
        previousView?.iterationKey === view.iterationKey &&
        previousView.preset.maxIterations === 'auto' &&
        computeReprojection(previousView, view);
      this.startJob(view, maxIterations !== 'auto' ? maxIterations : isNearby ? this.limit : MIN_AUTOMATIC_LIMIT);
      this.isLimitConverged = maxIterations !== 'auto';
    }
    return true;
  }

  /** Aborts the current job. The next view reuses no results. */
  reset(): void {
    this.jobController.abort();
    this.view = undefined;
    this.probeBuffer?.reset();
    this.probeBuffer?.referenceCache.reset();
  }

  /** Runs `passes`, which queue the pixels of supersample `sampleIndex`. Aborts any sample in progress. */
  beginSample(sampleIndex: number, passes: ComputeNode[]): void {
    this.abortJob();
    this.backBuffer.resize(this.results.length);
    this.statistics.backValues.resize(this.statistics.values.length);
    this.grid.jitter.value.fromArray(getSampleJitter(sampleIndex));
    this.workQueue.restart(false);
    this.host.gpuRenderer.compute(passes);
  }

  /** Runs one batch on the pixel centres or, once `isComplete`, on the supersample. Returns `undefined` if aborted. */
  async runBatch(options: BatchOptions): Promise<BatchResult | undefined> {
    const { view, limit, isComplete, isLimitConverged } = this;
    const { signal } = this.jobController;
    const job: IterationJob = {
      ...options,
      view: view!,
      limit,
      signal,
      compute: (passes) => this.compute(passes, isComplete),
    };
    const isExact = view!.preset.engine !== 'auto';
    try {
      if (isExact && !isLimitConverged) return await this.runProbeBatch(job);
      if (view!.preset.orbitStatistic) await this.statistics.prepare(view!.preset.orbitStatistic, signal);
      const [batch, probe] = await Promise.all([
        this.engines[isExact ? 'exact' : 'fast'].runBatch(job),
        isLimitConverged ? undefined : this.results.read(PROBE_COUNT),
      ]);
      if (signal.aborted) return undefined;
      if (probe) await this.updateAutomaticLimit(new Uint32Array(probe), batch);
      const isFinished = batch.isFinished && this.isLimitConverged && !signal.aborted;
      this.isComplete ||= isFinished;
      return { ...batch, isFinished };
    } catch (error) {
      if (signal.aborted) return undefined;
      throw error;
    }
  }

  dispose(): void {
    this.reset();
    this.resources.dispose();
  }

  private async updateAutomaticLimit(probe: Uint32Array, batch: BatchResult): Promise<void> {
    const reference = this.referenceCache.current!;
    const decision = estimateIterationLimit(probe, this.limit, reference);
    if (!decision) return;
    if (!reference.isComplete && reference.steps < decision.requiredOrbitSteps) {
      // The next batch repeats the decision. It waits for the orbit only when no pixels remain.
      reference.requestSteps(decision.requiredOrbitSteps);
      if (batch.isFinished) await reference.waitForProgress();
      return;
    }
    this.isLimitConverged = decision.isConverged;
    if (decision.limit !== this.limit) this.startJob(this.view!, decision.limit);
  }

  private async runProbeBatch({ view, mode, reportStatus, signal }: IterationJob): Promise<BatchResult | undefined> {
    const probeBuffer = (this.probeBuffer ??= this.resources.add(new IterationBuffer(this.host)));
    const { preset, frame, polar } = view;
    const tile = { x: 0, y: 0, width: 1, height: 1 };
    probeBuffer.setView(
      resolveView2D({ ...preset, engine: 'auto', orbitStatistic: undefined }, { frame, polar, tile, samples: 1 }),
    );
    const batch = await probeBuffer.runBatch({ mode, reportStatus, getFinalPasses: () => [] });
    if (signal.aborted) return undefined;
    if (probeBuffer.isLimitConverged) {
      this.isLimitConverged = true;
      probeBuffer.referenceCache.current!.requestSteps(0);
      this.startJob(view, probeBuffer.limit);
    }
    return { isFinished: false, activity: batch?.activity, progress: batch?.progress };
  }

  private startJob(view: ResolvedView2D, limit: number): void {
    const { view: previousView, workQueue, copyPasses } = this;
    const reprojection = previousView && computeReprojection(previousView, view);
    const keepsReference = this.referenceCache.ensureReference(view);
    const resultCount = getResultCount(view.tile);
    const keepsActivePixels =
      Boolean(reprojection && isIntegerPan(reprojection)) &&
      keepsReference &&
      !this.isComplete &&
      resultCount === this.results.length;
    this.abortJob();
    this.view = view;
    // The limit of a neighbouring view may exceed what a new reference supports.
    const { maxIterations, engine, orbitStatistic } = view.preset;
    const maxLimit =
      maxIterations === 'auto' && engine === 'auto' ? getMaxAutomaticLimit(this.referenceCache.current!) : Infinity;
    this.limit = this.referenceBuffers.limit.value = Math.min(limit, maxLimit);
    this.isComplete = false;

    if (reprojection) {
      this.swapBuffers();
      copyPasses.previousGrid.set(previousView);
    }
    this.results.resize(resultCount);
    this.grid.set(view);
    this.statistics.values.resize(orbitStatistic ? resultCount : 1);
    if (!orbitStatistic) this.statistics.backValues.resize(1);
    workQueue.resize(resultCount, PIXEL_ROWS + (orbitStatistic ? REPLAY_ROWS : 0));
    workQueue.restart(keepsActivePixels);
    const paddedSize = addApron(view.tile);
    this.host.gpuRenderer.compute(
      reprojection ? copyPasses.copy(paddedSize, { ...reprojection, keepsActivePixels }) : copyPasses.clear(paddedSize),
    );
  }

  private compute(passes: ComputeNode[], isForSample: boolean): void {
    if (isForSample) this.swapBuffers();
    this.host.gpuRenderer.compute(passes);
    if (isForSample) this.swapBuffers();
  }

  private swapBuffers(): void {
    this.results.swap(this.backBuffer);
    this.statistics.values.swap(this.statistics.backValues);
  }

  private abortJob(): void {
    this.jobController.abort();
    this.jobController = new AbortController();
  }
}
