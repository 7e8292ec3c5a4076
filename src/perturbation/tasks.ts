import { transfer } from 'comlink';
import { buildChunk } from './table/build-chunk.ts';
import type { Chunk } from './chunk.ts';
import {
  getStateAt,
  ReferenceTracer,
  type Checkpoint,
  type ChunkTrace,
  type ReferenceProgress,
  type ReferenceRequest,
  type TracerState,
} from './reference-tracer.ts';

/** The duration of one `traceChunk` call, during which the worker cannot handle other messages. */
const TIME_SLICE_MILLISECONDS = 12;

export interface TimeSlice {
  progress: ReferenceProgress;
  /** Present if the slice finished a chunk. */
  trace?: ChunkTrace;
}

export interface TracerStart {
  request: ReferenceRequest;
  state?: TracerState;
}

const tracers = new Map<number, ReferenceTracer>();

export const transferTrace = <Value>(value: Value, trace?: ChunkTrace): Value =>
  transfer(value, trace?.orbits.flatMap(({ runs }) => runs.map(({ buffer }) => buffer)) ?? []);

const transferChunk = (chunk: Chunk): Chunk =>
  transfer(chunk, [chunk.points.buffer, chunk.folds.buffer, chunk.blaSteps.buffer]);

export const referenceTasks = {
  /** Iterates reference `id` for one time slice, unless it is complete or has `requestedSteps`. The first call passes `start`. */
  traceChunk(id: number, requestedSteps: number, start?: TracerStart): TimeSlice {
    if (start) tracers.set(id, new ReferenceTracer(start.request, start.state));
    const tracer = tracers.get(id)!;
    const { steps, isComplete } = tracer.progress;
    const trace = isComplete || steps >= requestedSteps ? undefined : tracer.traceChunk(TIME_SLICE_MILLISECONDS);
    return transferTrace({ progress: tracer.progress, trace }, trace);
  },

  discardTracer(id: number): void {
    tracers.delete(id);
  },

  buildChunk: (request: ReferenceRequest, trace: ChunkTrace): Chunk => transferChunk(buildChunk(request, trace)),

  /** Continues to trace the chunk at `checkpoint` for one time slice, under a new `id`. Returns it once it is built. */
  rebuildChunk(id: number, request: ReferenceRequest, checkpoint: Checkpoint): Chunk | undefined {
    const tracer = tracers.getOrInsertComputed(id, () => new ReferenceTracer(request, getStateAt(checkpoint)));
    const trace = tracer.traceChunk(TIME_SLICE_MILLISECONDS);
    return trace && transferChunk(buildChunk(request, trace));
  },
};
