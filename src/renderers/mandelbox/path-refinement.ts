import type { ResolvedView3D } from '../../camera/resolved-view.ts';
import type { Viewport } from '../scene-renderer.ts';
import type { PathRenderer } from './path-tracing/path-renderer.ts';
import type { PathProgram } from './path-tracing/tracer-cache.ts';
import type { TileRenderer } from './tile-renderer.ts';

/** Path-traces the canvas's view while it is at rest. The preview stays until every pixel has a sample. */
export class PathRefinement {
  /** The loading of the path tracer for `view`. `program` or `error` is set when it ends. */
  private load?: { view: ResolvedView3D; program?: PathProgram; error?: unknown };
  /** The view whose paths are accumulating. */
  private view?: ResolvedView3D;
  private readonly tileRenderer: TileRenderer;

  constructor(tileRenderer: TileRenderer) {
    this.tileRenderer = tileRenderer;
  }

  get isActive(): boolean {
    return this.view !== undefined;
  }

  /** The renderer, if it is working on `view`. */
  getRenderer(view: ResolvedView3D): PathRenderer | undefined {
    return view === this.view ? this.tileRenderer.pathRenderer : undefined;
  }

  /** Stops, unless the accumulated samples are also those of `view`. */
  handleViewChange(view: ResolvedView3D): void {
    if (view.preset.shading !== 'path-traced') this.tileRenderer.stopPathTracing();
    const { pathRenderer } = this.tileRenderer;
    if (pathRenderer?.canContinue(view)) return;
    // The preview of a moving view needs memory of its own.
    if (this.isActive) pathRenderer?.discardSamples();
    this.view = undefined;
  }

  /** Submits about `milliseconds` of work, once the path tracer has loaded. */
  refineImage(view: ResolvedView3D, viewport: Viewport, milliseconds: number): void {
    const program = this.pollProgram(view);
    if (!program) return;
    const { frameBudget } = this.tileRenderer;
    const pathRenderer = this.tileRenderer.pathRenderer!;
    if (this.view !== view) pathRenderer.setRequest({ program, view, viewport, isProgressive: true });
    this.view = view;
    if (pathRenderer.isFinished) return;
    // Only rays are measured: the denoiser's throughput says nothing about that of the formulas.
    const { isTracing } = pathRenderer;
    const work = pathRenderer.submitBatch(frameBudget.getBudget(milliseconds));
    if (isTracing) void frameBudget.trackSubmission(work);
  }

  private pollProgram(view: ResolvedView3D): PathProgram | undefined {
    // A change of the display settings keeps the program, so a dragged slider takes effect in the same frame.
    if (this.load?.view !== view && !this.isActive) {
      const load: typeof this.load = (this.load = { view });
      this.tileRenderer.loadPathProgram(view).then(
        (program) => (load.program = program),
        (error: unknown) => (load.error = error),
      );
    }
    if (this.load!.error) throw this.load!.error;
    return this.load!.program;
  }
}
