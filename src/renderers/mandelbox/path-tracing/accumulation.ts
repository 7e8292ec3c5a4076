import { isEqual } from 'es-toolkit';
import type { PathTracer } from '../../../materials/mandelbox/integrators/path-tracer.ts';
import type { DispatchParams } from '../../../materials/mandelbox/raymarcher.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import type { Viewport } from '../../scene-renderer.ts';
import { SampleSchedule } from '../sample-schedule.ts';

/** The work of a path's vertex, relative to a pixel of headlight shading. */
export const WORK_PER_VERTEX = 4;
/** Russian roulette ends most paths before this many vertices. */
const MAX_EXPECTED_VERTICES = 8;

export const getWorkPerPath = ({ pathTracing }: MandelboxPreset): number =>
  WORK_PER_VERTEX * Math.min(pathTracing.bounces + 1, MAX_EXPECTED_VERTICES);

/** The parameters of `preset` that determine its samples. */
function getSampleParameters({ lighting, pathTracing, ...preset }: MandelboxPreset): object {
  return {
    ...preset,
    title: undefined,
    samples: undefined,
    animation: undefined,
    lighting: { ...lighting, exposure: undefined, gamma: undefined },
    pathTracing: { ...pathTracing, denoise: undefined, toneMapping: undefined, bloom: undefined },
  };
}

export const haveEqualSamples = (a: MandelboxPreset, b: MandelboxPreset): boolean =>
  isEqual(getSampleParameters(a), getSampleParameters(b));

export const getDispatchOptions = ({ isTransparent }: Viewport): Pick<DispatchParams, 'effects' | 'output'> => ({
  effects: 'all',
  output: isTransparent ? 'foreground' : 'colour',
});

export interface AccumulatedViewport extends Viewport {
  /** Whether the samples can be denoised. */
  hasGuides?: boolean;
}

/** The samples of one viewport, as they accumulate. */
export class Accumulation {
  schedule: SampleSchedule;
  private readonly preset: MandelboxPreset;
  readonly viewport: AccumulatedViewport;

  constructor(preset: MandelboxPreset, viewport: AccumulatedViewport) {
    [this.preset, this.viewport] = [preset, viewport];
    this.schedule = new SampleSchedule(viewport, getDispatchOptions(viewport), getWorkPerPath(preset));
  }

  /** Adopts the sample count of `viewport` if these samples are those of the request. Returns whether they are. */
  tryResume(preset: MandelboxPreset, viewport: AccumulatedViewport): boolean {
    const isSameTile = isEqual({ ...this.viewport, samples: viewport.samples }, viewport);
    const schedule =
      isSameTile && haveEqualSamples(this.preset, preset) && this.schedule.withSampleCount(viewport.samples);
    if (schedule) this.schedule = schedule;
    return Boolean(schedule);
  }

  /** Submits about `budget` of work, and returns the work submitted. */
  submitBatch(tracer: PathTracer, budget: number): number {
    return this.schedule.advance(budget, (params) => tracer.submitPaths(params, this.viewport.hasGuides ?? false));
  }
}
