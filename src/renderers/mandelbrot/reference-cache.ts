import { transformVector } from '../../math/matrix2.ts';
import { LOOK_AHEAD } from '../../perturbation/reference-layout.ts';
import type { ReferenceBuffers } from '../../materials/mandelbrot/iterate/reference-buffers.ts';
import { InputError } from '../../parameters/input-error.ts';
import type { Host } from '../host.ts';
import type { ReferenceRequest } from '../../perturbation/reference-tracer.ts';
import { PageCache } from './page-cache.ts';
import { computePageLayout } from './page-layout.ts';
import { canReuseReference, getCentreOffset, createReferenceRequest } from './reference-reuse.ts';
import { ReferenceOrbit } from './reference-orbit.ts';
import { ReferenceWorkers } from './reference-workers.ts';
import type { ResolvedView2D } from './resolved-view.ts';

/** Above this log₂|dz| per pixel, direct f32 iteration near |z| = 1 has a position error of about 0.001 pixels. */
const LOG2_DIRECT_DERIVATIVE = -13;

/** Holds the current view's reference orbit, and uploads its chunks to the GPU. */
export class ReferenceCache {
  current?: ReferenceOrbit;
  /** The chunks of `current` on the GPU. */
  pages?: PageCache;
  private isPinned = false;
  private readonly workers: ReferenceWorkers;
  private readonly buffers: ReferenceBuffers;

  constructor(host: Host, buffers: ReferenceBuffers) {
    this.workers = new ReferenceWorkers(host);
    this.buffers = buffers;
  }

  /** Starts a new reference orbit unless the current one is valid for `view`. Returns whether it was reused. */
  ensureReference(view: ResolvedView2D): boolean {
    const { current } = this;
    const isReused =
      current !== undefined &&
      !current.hasFailed &&
      (this.isPinned || canReuseReference(current.request, current.progress, view));
    if (!isReused) this.replaceReference(createReferenceRequest(view));
    return isReused;
  }

  /** Until `reset`, every view uses the reference orbit of `view`. They must have the same centre and be no deeper. */
  pin(view: ResolvedView2D): void {
    this.replaceReference(createReferenceRequest(view));
    this.isPinned = true;
  }

  reset(): void {
    this.current?.cancel();
    this.current = this.pages = undefined;
    this.isPinned = false;
  }

  /** Creates a reference orbit that is neither cached nor uploaded. */
  createDetached(request: ReferenceRequest): ReferenceOrbit {
    return new ReferenceOrbit(request, this.workers);
  }

  /** Requests `steps` iterations of the orbit, clamped to the page table's capacity. */
  requestSteps(steps: number): void {
    this.current!.requestSteps(Math.min(steps, this.pages!.layout.maxSteps));
  }

  /** Call when pixels have reached the end of the uploaded orbit. Throws an `InputError` if the page table is full. */
  async waitForMoreSteps(): Promise<void> {
    const reference = this.current!;
    const { maxSteps } = this.pages!.layout;
    if (reference.steps >= maxSteps)
      throw new InputError(
        `maxIterations: this view needs a reference orbit longer than the limit of ${maxSteps} steps`,
      );
    reference.requestSteps(Math.max(reference.requestedSteps, reference.steps + 1));
    await reference.waitForProgress();
  }

  /** Sets the uniforms that position `view` relative to the reference orbit. */
  updateUniforms(view: ResolvedView2D): void {
    const { buffers } = this;
    const { request, steps, isComplete, log2Contraction } = this.current!;
    const { orbitCount, residentSteps } = this.pages!.layout;
    const exponent = Math.floor(view.log2Pixel);
    const scale = 2 ** (view.log2Pixel - exponent);
    const [right, up] = [
      transformVector(view.pixelTransform, [scale, 0]),
      transformVector(view.pixelTransform, [0, scale]),
    ];
    const { re, im } = request.julia ?? request.centre;
    buffers.exponent.value = exponent;
    buffers.right.value.fromArray(right);
    buffers.up.value.fromArray(up);
    buffers.upOverRight.value
      .set(buffers.up.value.dot(buffers.right.value), buffers.right.value.cross(buffers.up.value))
      .divideScalar(buffers.right.value.lengthSq());
    buffers.centre.value.fromArray(getCentreOffset(request.centre, view)).multiplyScalar(scale);
    buffers.constant.value.set(Number(re), Number(im));
    buffers.escapeRadius.value = request.escapeRadius;
    // In a parabolic gate the rounding error of c accumulates over many iterations, and BLA is faster there anyway.
    buffers.log2DirectDerivative.value =
      LOG2_DIRECT_DERIVATIVE - Math.log2(view.spacing) - (request.usesBla ? Math.min(0, log2Contraction + 2) : 0);
    buffers.waitingPoint.value = isComplete ? 2 ** 32 - 1 : Math.max(0, steps - LOOK_AHEAD - 1) * orbitCount;
    buffers.canGrow.value = Number(steps < residentSteps);
  }

  dispose(): void {
    this.reset();
    this.workers.dispose();
  }

  private replaceReference(request: ReferenceRequest): void {
    this.reset();
    const pages = (this.pages = new PageCache(this.buffers, computePageLayout(request)));
    this.current = new ReferenceOrbit(request, this.workers, (chunk) => pages.upload(chunk));
  }
}
