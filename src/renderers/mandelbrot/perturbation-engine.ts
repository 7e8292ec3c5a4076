import type { ComputeNode, WebGPURenderer } from 'three/webgpu';
import {
  createIteratePass,
  ITERATE_WORKGROUP,
  type IterateBindings,
} from '../../materials/mandelbrot/iterate/iterate-pass.ts';
import { createPagedReader } from '../../materials/mandelbrot/iterate/paging.ts';
import { LOOK_AHEAD } from '../../perturbation/reference-layout.ts';
import { INITIAL_ROUNDS, MAX_ROUNDS, WORK_SAMPLING } from '../../materials/mandelbrot/iterate/work-queue.ts';
import { getKernelVariant, type KernelVariant } from '../../materials/mandelbrot/iterate/variant.ts';
import { setRotations } from '../../materials/mandelbrot/phases.ts';
import type { IterationEngine, IterationJob, BatchResult } from './iteration-engine.ts';
import { BatchBudget } from './batch-budget.ts';
import { PageFaultReader } from './page-fault-reader.ts';
import type { ReferenceOrbit } from './reference-orbit.ts';
import type { ReferenceCache } from './reference-cache.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';

/**
 * A batch is split into slices of about this many rounds or more. Finished pixels release their threads between slices.
 */
const MIN_SLICE_WORK = 2 ** 18;
const MAX_SLICES = 8;

/** With a budget of this many rounds per pixel, the final passes are a small fraction of a batch. */
const MIN_ROUNDS_FOR_FINAL_PASSES = 16;

/** Iterates by perturbation with rebasing and BLA, in batches that `BatchBudget` sizes. */
export class PerturbationEngine implements IterationEngine {
  private readonly passes = new Map<string, { pass: ComputeNode; compilation?: Promise<void> }>();
  private readonly resources = new ResourceStack();
  private readonly budget = new BatchBudget();
  /** The pixel counts after the last batch. `signal` identifies its job. */
  private lastBatch?: { signal: AbortSignal; activeCount: number; remainingCount: number };
  /** Created when an orbit is first paged. */
  private pageFaultReader?: PageFaultReader;
  private readonly gpuRenderer: WebGPURenderer;
  private readonly bindings: IterateBindings;
  private readonly referenceCache: ReferenceCache;

  constructor(gpuRenderer: WebGPURenderer, bindings: IterateBindings, referenceCache: ReferenceCache) {
    this.gpuRenderer = gpuRenderer;
    this.bindings = bindings;
    this.referenceCache = referenceCache;
  }

  async runBatch(job: IterationJob): Promise<BatchResult> {
    const { referenceCache } = this;
    const { view, limit, signal } = job;
    const reference = referenceCache.current!;
    const { isPaged } = referenceCache.pages!;
    referenceCache.requestSteps(limit + 2 * LOOK_AHEAD);
    const { pass, compilation } = this.getPass(
      getKernelVariant(view.preset, this.bindings.reference.rotations),
      isPaged,
    );
    if (compilation) return compilation.then(() => ({ isFinished: false, activity: 'Compiling' }));

    const { steps, isComplete } = reference;
    if (steps > 0 || isComplete) {
      const { isStalled, waitingCount, ...batch } = await this.submitBatch(job, pass);
      if (isPaged && waitingCount > 0 && !signal.aborted && (await this.servePageFaults(job, isStalled))) return batch;
      if (!isStalled || isComplete) return batch;
    }
    while (reference.steps === steps && !reference.isComplete && !signal.aborted) {
      job.reportStatus(getOrbitStatus(reference, job));
      await referenceCache.waitForMoreSteps();
    }
    return getOrbitStatus(reference, job);
  }

  dispose(): void {
    this.resources.dispose();
  }

  /**
   * Starts to load the evicted pages that pixels wait for, and waits for one if `isStalled`. Returns false if the pixels
   * wait only for the orbit to be extended.
   */
  private async servePageFaults({ signal }: IterationJob, isStalled: boolean): Promise<boolean> {
    const [reference, pages] = [this.referenceCache.current!, this.referenceCache.pages!];
    this.pageFaultReader ??= this.resources.add(new PageFaultReader(this.gpuRenderer, this.bindings));
    const lastPage = pages.pageCount - 1;
    const waitedPages = await this.pageFaultReader.readWaitedPages(this.lastBatch!.activeCount, pages.pageCount + 1);
    if (signal.aborted) return true;
    const load = pages.loadPages(waitedPages, (page) => reference.rebuildChunk(page));
    if (isStalled) await load;
    else load?.catch(() => {});
    return load !== undefined || waitedPages.length === 0 || waitedPages[0]! < lastPage;
  }

  /** `isStalled` means that every active pixel is waiting for more of the reference orbit. */
  private async submitBatch(
    job: IterationJob,
    pass: ComputeNode,
  ): Promise<BatchResult & { isStalled: boolean; waitingCount: number }> {
    const { workQueue, reference } = this.bindings;
    this.referenceCache.updateUniforms(job.view);
    setRotations(reference.rotations, job.view.spec);
    reference.limit.value = job.limit;
    const batchWork = this.budget.getWork(job.mode);
    const sliceCount = Math.min(MAX_SLICES, Math.ceil(batchWork / MIN_SLICE_WORK));
    workQueue.work.value = Math.floor(batchWork / sliceCount);
    workQueue.width.value = Math.min(workQueue.capacity.value, Math.floor(workQueue.work.value / INITIAL_ROUNDS));
    const remainingCount = this.lastBatch?.signal === job.signal ? this.lastBatch.remainingCount : Infinity;
    const threadCount = Math.min(remainingCount, Math.max(workQueue.width.value, this.lastBatch?.activeCount ?? 0));
    pass.dispatchSize = [Math.ceil(Math.max(1, threadCount) / ITERATE_WORKGROUP), 1, 1];
    // On a fast GPU, running the final passes speculatively costs less than another round trip.
    const finalPasses = batchWork > MIN_ROUNDS_FOR_FINAL_PASSES * workQueue.queue.length ? job.getFinalPasses() : [];

    const startTime = performance.now();
    const passes = Array.from({ length: sliceCount }, () => [workQueue.planPass, pass]);
    // The GPU starts on the first slice while the rest are encoded.
    for (const submission of [passes[0]!, [...passes.slice(1).flat(), ...finalPasses]])
      if (submission.length > 0) job.compute(submission);
    const { queued, dequeued, front, back, waiting, work } = await workQueue.read();
    // A batch with too few pixels to use its budget does not measure throughput.
    if (remainingCount * MAX_ROUNDS > workQueue.work.value)
      this.budget.recordBatch(job.mode, work * WORK_SAMPLING, performance.now() - startTime);

    const activeCount = front + back;
    this.lastBatch = { signal: job.signal, activeCount, remainingCount: queued - dequeued + activeCount };
    return {
      isFinished: this.lastBatch.remainingCount === 0,
      activity: 'Iterating',
      progress: 1 - this.lastBatch.remainingCount / Math.max(queued, this.lastBatch.remainingCount, 1),
      ranFinalPasses: finalPasses.length > 0,
      waitingCount: waiting,
      isStalled:
        waiting > 0 && waiting === activeCount && (dequeued === queued || activeCount >= workQueue.width.value),
    };
  }

  private getPass(variant: KernelVariant, isPaged: boolean): { pass: ComputeNode; compilation?: Promise<void> } {
    return this.passes.getOrInsertComputed([variant.key, isPaged].join(), (key) => {
      const reference = isPaged ? createPagedReader(this.bindings.reference) : this.bindings.reference;
      const pass = this.resources.add(createIteratePass({ ...this.bindings, reference }, variant));
      const compilation = this.gpuRenderer.compileComputeAsync(pass).then(() => void this.passes.set(key, { pass }));
      return { pass, compilation };
    });
  }
}

/** The orbit ends when the view has grown to the size of the set, or at an explicit iteration limit. */
function getOrbitStatus({ progress, steps }: ReferenceOrbit, { view }: IterationJob): BatchResult {
  const { maxIterations } = view.preset;
  const stepFraction = maxIterations === 'auto' ? 0 : Math.min(1, steps / maxIterations);
  return {
    isFinished: false,
    activity: 'Reference orbit',
    progress: progress && Math.max(progress.progress, stepFraction),
  };
}
