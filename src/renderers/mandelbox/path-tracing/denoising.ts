import { clamp, range } from 'es-toolkit';
import type { WebGPURenderer } from 'three/webgpu';
import {
  DENOISER_RADIUS,
  MAX_TRAINED_SAMPLES,
  type Denoiser,
} from '../../../materials/mandelbox/display/denoiser/denoiser.ts';
import type { PathTracer } from '../../../materials/mandelbox/integrators/path-tracer.ts';
import { isLargeRegion } from '../../../materials/mandelbox/integrators/radiance-buffer.ts';
import type { Rect } from '../../../math/geometry.ts';
import type { ScheduledViewport } from '../sample-schedule.ts';
import { GuideTracing, type GuideRequest } from './guide-tracing.ts';

const MAX_CAMERA_RAYS_PER_PATH = 4;
/** The longest side of the rectangles in which guides are traced, and of those that the network evaluates. */
const MAX_SIDES = { guides: 720, network: 360 };
const LARGE_REGION_MAX_SIDES = { guides: 360, network: 180 };
/** Per pass of the denoiser, relative to a pixel of headlight shading. */
const WORK_PER_PIXEL = 2;
/** The budget of a view that is mostly sky would allow a batch of passes that is far too long. */
const MAX_FILTER_WORK = 2 ** 23;

/** A multiple of `pathCount`, so that the guides of a motion-blurred frame have the times of its paths. */
export const getCameraRayCount = (pathCount: number): number =>
  pathCount * clamp(Math.floor(MAX_TRAINED_SAMPLES / pathCount), 1, MAX_CAMERA_RAYS_PER_PATH);

/** Returns `rect` and the margin that the denoiser reads around it, inside `bounds`. */
export function addApron(rect: Rect, bounds: Rect): Rect {
  const [x, y] = [Math.max(bounds.x, rect.x - DENOISER_RADIUS), Math.max(bounds.y, rect.y - DENOISER_RADIUS)];
  const right = Math.min(bounds.x + bounds.width, rect.x + rect.width + DENOISER_RADIUS);
  const bottom = Math.min(bounds.y + bounds.height, rect.y + rect.height + DENOISER_RADIUS);
  return { x, y, width: right - x, height: bottom - y };
}

/** Splits `rect` into a grid of nearly equal rectangles. */
function splitRect({ x, y, width, height }: Rect, maxSide: number): Rect[] {
  function splitInterval(start: number, length: number): [start: number, length: number][] {
    const step = Math.ceil(length / Math.ceil(length / maxSide));
    return range(0, length, step).map((offset) => [start + offset, Math.min(step, length - offset)]);
  }
  return splitInterval(y, height).flatMap((rows) =>
    splitInterval(x, width).map((columns) => ({ x: columns[0], y: rows[0], width: columns[1], height: rows[1] })),
  );
}

/** A unit of work. `submit` submits about `budget` of it, and returns the work submitted. */
interface Step {
  isTracing: boolean;
  submit(tracer: PathTracer, budget: number): number;
}

export interface DenoisingRequest extends GuideRequest {
  hasLightShafts: boolean;
}

/** One run of the denoiser over the samples of a viewport's tile, in batches. */
export class Denoising {
  readonly request: DenoisingRequest;
  private readonly steps: Generator<Step, undefined>;
  /** The fraction of the further camera rays that has been submitted. */
  progress = 0;
  private nextStep?: Step;
  private readonly gpuRenderer: WebGPURenderer;
  private readonly denoiser: Denoiser;
  private readonly viewport: ScheduledViewport;

  constructor(gpuRenderer: WebGPURenderer, denoiser: Denoiser, viewport: ScheduledViewport, request: DenoisingRequest) {
    [this.gpuRenderer, this.denoiser, this.viewport, this.request] = [gpuRenderer, denoiser, viewport, request];
    this.steps = this.generateSteps();
    this.nextStep = this.steps.next().value;
  }

  get isFinished(): boolean {
    return this.nextStep === undefined;
  }

  /** Whether the next batch casts rays. */
  get isTracing(): boolean {
    return this.nextStep?.isTracing === true;
  }

  /** Submits about `budget` of work, either of rays or of filter passes, and returns the work submitted. */
  submitBatch(tracer: PathTracer, budget: number): number {
    const { isTracing } = this;
    const maxWork = isTracing ? budget : Math.min(budget, MAX_FILTER_WORK);
    let work = 0;
    while (this.nextStep?.isTracing === isTracing && work < maxWork) {
      work += this.nextStep.submit(tracer, maxWork - work);
      this.nextStep = this.steps.next().value;
    }
    return work;
  }

  private *generateSteps(): Generator<Step, undefined> {
    const { tile, isTransparent = false } = this.viewport;
    const maxSides = isLargeRegion(tile) ? LARGE_REGION_MAX_SIDES : MAX_SIDES;
    const blocks = splitRect(tile, maxSides.guides);
    for (const [blockIndex, block] of blocks.entries()) {
      if (this.request.cameraRayCount > this.request.pathCount) {
        const viewport = { ...this.viewport, tile: addApron(block, tile) };
        const tracing = new GuideTracing(this.gpuRenderer, this.denoiser.guideRays, viewport, this.request);
        while (!tracing.isFinished) {
          yield { isTracing: true, submit: (tracer, budget) => tracing.submitBatch(tracer, budget) };
          this.progress = (blockIndex + tracing.progress) / blocks.length;
        }
      }
      for (const target of splitRect(block, maxSides.network)) {
        const input = addApron(target, tile);
        for (const pass of this.denoiser.generatePasses({ ...this.request, target, input, isTransparent })) {
          const submit = (): number => {
            this.gpuRenderer.compute(pass);
            return input.width * input.height * WORK_PER_PIXEL;
          };
          yield { isTracing: false, submit };
        }
      }
    }
  }
}
