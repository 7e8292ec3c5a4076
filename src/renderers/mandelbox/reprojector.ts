import { texture } from 'three/tsl';
import { StorageTexture, type NodeMaterial } from 'three/webgpu';
import type { ResolvedView3D } from '../../camera/resolved-view.ts';
import { Framebuffer } from '../../materials/gpu/framebuffer.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import { createSrgbScreenMaterial } from '../../materials/gpu/screen-material.ts';
import { ReprojectionPass } from '../../materials/mandelbox/reprojection-pass.ts';
import { getSampleJitter } from '../jitter.ts';
import { createFullViewport } from '../scene-renderer.ts';
import { getReprojectionWork, scaleFrame, type Quality } from './quality.ts';
import type { TileRenderer } from './tile-renderer.ts';

/** Renders the frames of a camera motion at a low resolution, and accumulates them in the framebuffer at a higher one. */
export class Reprojector {
  private readonly resources = new ResourceStack();
  private readonly displayTexture = this.resources.add(Object.assign(new StorageTexture(), { generateMipmaps: false }));
  /** Draws the last frame. A software adapter enlarges a texture five times as fast as the framebuffer. */
  readonly material: NodeMaterial = this.resources.add(
    createSrgbScreenMaterial((uv) => texture(this.displayTexture, uv, 0)),
  );
  private readonly samples: Framebuffer;
  private readonly history: Framebuffer;
  private readonly reprojection: ReprojectionPass;
  private frameIndex = 0;
  private readonly tileRenderer: TileRenderer;

  constructor(tileRenderer: TileRenderer) {
    this.tileRenderer = tileRenderer;
    this.samples = this.resources.add(new Framebuffer(tileRenderer.gpuRenderer));
    this.history = this.resources.add(new Framebuffer(tileRenderer.gpuRenderer));
    this.reprojection = this.resources.add(
      new ReprojectionPass(this.samples, this.history, tileRenderer.framebuffer, this.displayTexture),
    );
  }

  async compile(): Promise<void> {
    await this.tileRenderer.gpuRenderer.compileComputeAsync(this.reprojection.pass);
  }

  /** The framebuffer must show `previous`, and the tile renderer be set to `view`. Returns the work submitted. */
  renderFrame(previous: ResolvedView3D, view: ResolvedView3D, quality: Quality): number {
    const { tileRenderer, samples, history, reprojection } = this;
    const { framebuffer, gpuRenderer } = tileRenderer;
    const jitter = getSampleJitter(++this.frameIndex);
    samples.resize(scaleFrame(view.frame, quality.scale));
    const viewport = { ...createFullViewport(samples.size), jitter };
    const schedule = tileRenderer.createSchedule(viewport, quality.effects, 'colour-depth');
    framebuffer.swap(samples);
    const work = tileRenderer.submitBatch(schedule, schedule.workPerSample);
    framebuffer.swap(samples);

    framebuffer.swap(history);
    framebuffer.resize(scaleFrame(view.frame, quality.reprojectedScale!));
    this.displayTexture.setSize(framebuffer.size.width, framebuffer.size.height, 1);
    reprojection.set(previous, view, jitter);
    gpuRenderer.compute(reprojection.pass);
    return work + getReprojectionWork(view.frame, quality);
  }

  /** Frees the buffers until the next frame. */
  releaseBuffers(): void {
    for (const buffer of [this.samples, this.history]) buffer.resize({ width: 1, height: 1 });
    this.displayTexture.setSize(1, 1, 1);
  }

  dispose(): void {
    this.resources.dispose();
  }
}
