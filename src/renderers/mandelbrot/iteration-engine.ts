import type { ComputeNode } from 'three/webgpu';
import type { RenderStatus } from '../scene-renderer.ts';
import type { RenderMode } from './batch-budget.ts';
import type { ResolvedView2D } from './resolved-view.ts';

/** The caller's options for one batch. */
export interface BatchOptions {
  mode: RenderMode;
  /** Returns the passes that must run after the last result. A batch may run them speculatively. */
  getFinalPasses(): ComputeNode[];
  /** Receives status updates during a long batch. */
  reportStatus(status: RenderStatus): void;
}

/** The pixels in the work queue, and the buffer that receives their results. */
export interface IterationJob extends BatchOptions {
  view: ResolvedView2D;
  limit: number;
  /** Runs passes with the job's own buffer bound as the results. */
  compute(passes: ComputeNode[]): void;
  /** Aborted when the view, the iteration limit or the sample changes. */
  signal: AbortSignal;
}

export interface BatchResult extends RenderStatus {
  ranFinalPasses?: boolean;
}

/** Computes the pixels in the work queue, in batches of a few milliseconds. */
export interface IterationEngine {
  runBatch(job: IterationJob): Promise<BatchResult>;
  dispose(): void;
}
