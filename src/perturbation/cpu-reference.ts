import { resolveIteration, type IterationSpec } from '../formulas/2d/iteration-spec.ts';
import { buildChunk } from './table/build-chunk.ts';
import type { Chunk } from './chunk.ts';
import { MAX_CHUNK_STEPS } from './reference-layout.ts';
import { ReferenceTracer, type ReferenceRequest } from './reference-tracer.ts';

/** Probe points are resolved to 2^−DETAIL_BITS of the view's extent. */
const DETAIL_BITS = 32;

export interface CpuChunk extends Chunk {
  /** `points`, viewed as f32. */
  floats: Float32Array;
}

/** A reference orbit of the parameter plane with its BLA table, computed on demand on the calling thread. */
export class CpuReference {
  steps = 0;
  isComplete = false;
  readonly request: ReferenceRequest;
  readonly spec: IterationSpec;
  private readonly chunks: CpuChunk[] = [];
  private readonly tracer: ReferenceTracer;

  constructor(
    view: Pick<ReferenceRequest, 'formula' | 'hybrid' | 'escapeRadius' | 'centre' | 'viewTransform' | 'log2Extent'>,
  ) {
    this.spec = resolveIteration(view);
    this.request = {
      ...view,
      julia: undefined,
      detailBits: DETAIL_BITS,
      chunkSteps: Math.floor(MAX_CHUNK_STEPS / this.spec.steps.length),
      usesBla: true,
    };
    this.tracer = new ReferenceTracer(this.request);
  }

  /** The chunk that holds the orbit's point `pointIndex`. */
  getChunk(pointIndex: number): CpuChunk {
    const chunkIndex = Math.floor(pointIndex / (this.request.chunkSteps * this.spec.steps.length));
    while (this.chunks.length <= chunkIndex) this.appendChunk();
    return this.chunks[chunkIndex]!;
  }

  private appendChunk(): void {
    const chunk = buildChunk(this.request, this.tracer.traceChunk(Infinity)!);
    ({ steps: this.steps, isComplete: this.isComplete } = this.tracer.progress);
    this.chunks.push({ ...chunk, floats: new Float32Array(chunk.points.buffer) });
  }
}
