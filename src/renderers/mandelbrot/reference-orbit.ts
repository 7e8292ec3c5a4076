import { groupSteps, resolveIteration } from '../../formulas/2d/iteration-spec.ts';
import { buildChunk } from '../../perturbation/table/build-chunk.ts';
import type { Chunk } from '../../perturbation/chunk.ts';
import {
  ReferenceTracer,
  type Checkpoint,
  type ReferenceProgress,
  type ReferenceRequest,
} from '../../perturbation/reference-tracer.ts';
import { transferTrace, type TimeSlice, type TracerStart } from '../../perturbation/tasks.ts';
import type { ReferenceWorkers } from './reference-workers.ts';

/** The first chunk starts on the calling thread, for this long. Most orbits end sooner than a round trip to the workers. */
const INLINE_MILLISECONDS = 3;

/** The kernels of a deeper view, or of a hybrid with more distinct steps, take too long to compile on that thread. */
const LOG2_MIN_INLINE_EXTENT = -1300;
const MAX_INLINE_STEP_GROUPS = 4;

function canTraceInline(request: ReferenceRequest): boolean {
  const { steps, maxPower } = resolveIteration(request);
  const log2Extent = request.julia ? maxPower * request.log2Extent : request.log2Extent;
  return log2Extent > LOG2_MIN_INLINE_EXTENT && groupSteps(steps).length <= MAX_INLINE_STEP_GROUPS;
}

/** A second time slice waits in the tracer's queue, so that it does not idle while this thread is busy. */
const MAX_TRACING_SLICES = 2;

let lastTracerId = 0;

/**
 * A reference orbit that is computed on demand, one chunk at a time. One worker traces the chunks in order, and others
 * build their points and BLA tables meanwhile.
 */
export class ReferenceOrbit {
  /** The last progress whose chunk has been delivered. */
  progress?: ReferenceProgress;
  /** The value of the first chunk, which is available before any pixel starts. */
  log2Contraction = 0;
  /** The derivative exceeded 1 at the end of some chunk, so the orbit is neither parabolic nor attracted. */
  isExpanding = false;
  /** `table` is the wait for the last chunk's BLA table. The other tables are built concurrently with the orbit. */
  readonly milliseconds = { orbit: 0, table: 0 };
  /** A worker call was rejected, so no further chunk can arrive. */
  hasFailed = false;
  /** The argument of the last `requestSteps`. */
  requestedSteps = 0;
  readonly request: ReferenceRequest;
  private readonly tracerId = ++lastTracerId;
  /** Cleared once it has been sent to the worker. */
  private tracerStart?: TracerStart;
  private traced?: ReferenceProgress;
  private tracingSliceCount = 0;
  private lastTraceTime = 0;
  private readonly cancellation = new AbortController();
  private readonly pendingSlices: Promise<void>[] = [];
  private readonly checkpoints: Checkpoint[] = [];
  private readonly workers: ReferenceWorkers;
  private readonly onChunk?: (chunk: Chunk) => void;

  /** Without `onChunk`, no chunk is built. */
  constructor(request: ReferenceRequest, workers: ReferenceWorkers, onChunk?: (chunk: Chunk) => void) {
    this.request = request;
    this.workers = workers;
    this.onChunk = onChunk;
    this.tracerStart = { request };
    if (canTraceInline(request)) this.traceInline();
  }

  get steps(): number {
    return this.progress?.steps ?? 0;
  }

  private get isCancelled(): boolean {
    return this.cancellation.signal.aborted;
  }

  get isComplete(): boolean {
    return this.progress?.isComplete ?? false;
  }

  /** Runs the workers until the orbit has `steps` iterations. A value of 0 pauses them. */
  requestSteps(steps: number): void {
    this.requestedSteps = steps;
    const { traced, pendingSlices } = this;
    if (this.isCancelled || this.hasFailed || traced?.isComplete || (traced?.steps ?? 0) >= steps) return;
    // Traces wait in memory for a builder, so the tracer may not run far ahead.
    const maxPendingCount = traced ? MAX_TRACING_SLICES + 2 * this.workers.builders.size : 1;
    while (this.tracingSliceCount < MAX_TRACING_SLICES && pendingSlices.length < maxPendingCount) {
      const slice = this.runTimeSlice(pendingSlices.at(-1));
      // `waitForProgress` throws the error. A rejected slice stays in `pendingSlices`.
      slice.catch(() => (this.hasFailed = true));
      pendingSlices.push(slice);
    }
  }

  /** Resolves when the next time slice's result has been applied. `cancel` rejects it at once with an `AbortError`. */
  waitForProgress(): Promise<void> {
    return this.rejectOnCancel(this.pendingSlices[0] ?? Promise.resolve());
  }

  /** Computes a chunk that was delivered before, from its checkpoint. */
  async rebuildChunk(chunkIndex: number): Promise<Chunk> {
    const { request, checkpoints, cancellation } = this;
    const id = ++lastTracerId;
    return this.rejectOnCancel(
      this.workers.builders.run(async (tasks) => {
        try {
          for (; ; cancellation.signal.throwIfAborted()) {
            const chunk = await tasks.rebuildChunk(id, request, checkpoints[chunkIndex]!);
            if (chunk) return chunk;
          }
        } finally {
          await tasks.discardTracer(id);
        }
      }),
    );
  }

  cancel(): void {
    this.cancellation.abort(new DOMException('the reference orbit was cancelled', 'AbortError'));
    // A thread that has failed holds no tracer to free.
    if (!this.tracerStart && !this.hasFailed)
      this.workers.tracer.run((tasks) => tasks.discardTracer(this.tracerId)).catch(() => {});
  }

  private traceInline(): void {
    const { request, milliseconds } = this;
    const startTime = performance.now();
    const tracer = new ReferenceTracer(request);
    const trace = tracer.traceChunk(INLINE_MILLISECONDS);
    milliseconds.orbit = performance.now() - startTime;
    this.tracerStart = { request, state: tracer.state };
    if (!trace) return;
    this.traced = tracer.progress;
    this.applySlice({ progress: this.traced, trace }, this.onChunk && buildChunk(request, trace));
    milliseconds.table = performance.now() - startTime - milliseconds.orbit;
  }

  private rejectOnCancel<Result>(operation: Promise<Result>): Promise<Result> {
    const { signal } = this.cancellation;
    return new Promise((resolve, reject) => {
      const onAbort = (): void => reject(signal.reason);
      if (signal.aborted) onAbort();
      signal.addEventListener('abort', onAbort);
      operation.then(resolve, reject).finally(() => signal.removeEventListener('abort', onAbort));
    });
  }

  private async runTimeSlice(previousSlice?: Promise<void>): Promise<void> {
    const { request, workers } = this;
    const slice = await this.traceTimeSlice();
    const { trace } = slice;
    const [chunk] = await Promise.all([
      trace && this.onChunk && !this.isCancelled
        ? workers.builders.run((tasks) => tasks.buildChunk(request, transferTrace(trace, trace)))
        : undefined,
      previousSlice,
    ]);
    void this.pendingSlices.shift();
    if (this.isCancelled) return;
    if (trace) this.milliseconds.table = performance.now() - this.lastTraceTime;
    this.applySlice(slice, chunk);
    this.requestSteps(this.requestedSteps);
  }

  private async traceTimeSlice(): Promise<TimeSlice> {
    const { workers, requestedSteps, tracerId, tracerStart } = this;
    this.tracerStart = undefined;
    if (this.tracingSliceCount++ === 0) this.lastTraceTime = performance.now();
    if (tracerStart) workers.tracer.startHelpers(-this.request.log2Extent);
    const pendingSlice = workers.tracer.run((tasks) => tasks.traceChunk(tracerId, requestedSteps, tracerStart));
    if (tracerStart && this.onChunk) workers.builders.startThreads(1);
    const slice = await pendingSlice;
    this.tracingSliceCount--;
    this.milliseconds.orbit += performance.now() - this.lastTraceTime;
    this.lastTraceTime = performance.now();
    this.traced = slice.progress;
    this.requestSteps(this.requestedSteps);
    return slice;
  }

  private applySlice({ progress, trace }: TimeSlice, chunk?: Chunk): void {
    this.progress = progress;
    if (!trace || !chunk) return;
    if (this.checkpoints.push(trace.checkpoint) === 1) this.log2Contraction = progress.log2Contraction;
    this.isExpanding ||= progress.log2Derivative > 0;
    this.onChunk?.(chunk);
  }
}
