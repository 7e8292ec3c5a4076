import type { ResolvedView3D } from '../../camera/resolved-view.ts';
import type { Raymarcher } from '../../materials/mandelbox/raymarcher.ts';
import { getSurfaceFeatures, SurfacePasses } from '../../materials/mandelbox/surface-passes.ts';
import type { Viewport } from '../scene-renderer.ts';
import { SampleSchedule } from './sample-schedule.ts';
import type { TileRenderer } from './tile-renderer.ts';

/** What a tile's camera rays hit: four values per pixel, top row first. All but the depth are means over its samples. */
export interface SurfaceTexels {
  /** RGB, for which a miss counts as black, and the fraction of the rays that hit. */
  albedoAndAlpha: Float32Array;
  /** XYZ in world axes, for which a miss counts as zero, and the depth at the pixel's centre, or −1 for a miss. */
  normalAndDepth: Float32Array;
  /** The world length of a depth of 1. */
  unit: number;
}

/** Casts a finished tile's camera rays again, and reads what they hit. */
export class PassReader {
  private current?: { raymarcher: Raymarcher; featureKey: string; passes: SurfacePasses };
  private readonly tileRenderer: TileRenderer;

  constructor(tileRenderer: TileRenderer) {
    this.tileRenderer = tileRenderer;
  }

  async readSurface(view: ResolvedView3D, viewport: Viewport, signal?: AbortSignal): Promise<SurfaceTexels> {
    const passes = await this.renderSurface(view, viewport, signal);
    return {
      albedoAndAlpha: new Float32Array(await passes.albedoAndAlpha.read()),
      normalAndDepth: new Float32Array(await passes.normalAndDepth.read()),
      unit: view.unit,
    };
  }

  /** The result's buffers are valid until the next call. */
  async renderSurface(view: ResolvedView3D, viewport: Viewport, signal?: AbortSignal): Promise<SurfacePasses> {
    const { tileRenderer } = this;
    const { gpuRenderer, shaderCache } = tileRenderer;
    const raymarcher = await shaderCache.compile(view);
    const passes = await this.compilePasses(raymarcher, view);
    tileRenderer.setView(raymarcher, view);
    passes.set(view, viewport.tile.width * viewport.tile.height);
    const schedule = new SampleSchedule(viewport, { effects: 'none', output: 'colour' }, 1);
    const submitBatch = (budget: number): number =>
      schedule.advance(budget, (range) => void gpuRenderer.compute(passes.getPasses(range)));
    await tileRenderer.batchRunner.runSchedule(schedule, submitBatch, signal);
    return passes;
  }

  dispose(): void {
    this.current?.passes.dispose();
  }

  private async compilePasses(raymarcher: Raymarcher, view: ResolvedView3D): Promise<SurfacePasses> {
    const { gpuRenderer } = this.tileRenderer;
    const featureKey = JSON.stringify(getSurfaceFeatures(view.preset));
    if (this.current?.raymarcher === raymarcher && this.current.featureKey === featureKey) return this.current.passes;
    this.current?.passes.dispose();
    const passes = new SurfacePasses(gpuRenderer, raymarcher.primaryRays, view);
    this.current = { raymarcher, featureKey, passes };
    await gpuRenderer.compileComputeAsync([passes.kernel]);
    return passes;
  }
}
