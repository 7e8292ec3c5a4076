import type { WebGPURenderer } from 'three/webgpu';
import type { RadianceImage } from '../../../formats/environment/radiance-image.ts';
import { compileKernels } from '../../../materials/gpu/kernel.ts';
import {
  getPathFeatures,
  loadPresetEnvironment,
  type PathFeatures,
} from '../../../materials/mandelbox/integrators/features.ts';
import { PathTracer, type PathBuffers } from '../../../materials/mandelbox/integrators/path-tracer.ts';
import type { SamplingStrategy } from '../../../materials/mandelbox/integrators/sampling.ts';
import type { Raymarcher } from '../../../materials/mandelbox/raymarcher.ts';
import type { MandelboxPreset } from '../../../presets/preset.ts';
import { LruCache } from '../../lru-cache.ts';

const MAX_CACHED_TRACERS = 8;

/** What path tracing of a preset needs besides its buffers. */
export interface PathProgram {
  tracer: PathTracer;
  environmentImage?: RadianceImage;
}

interface Entry {
  tracer: PathTracer;
  compilation: Promise<void>;
  dispose(): void;
}

/** An LRU cache of path tracers. */
export class TracerCache {
  private readonly entries = new LruCache<Entry>(MAX_CACHED_TRACERS);
  private readonly gpuRenderer: WebGPURenderer;
  private readonly buffers: PathBuffers;
  private readonly strategy: SamplingStrategy;

  constructor(gpuRenderer: WebGPURenderer, buffers: PathBuffers, strategy: SamplingStrategy) {
    [this.gpuRenderer, this.buffers, this.strategy] = [gpuRenderer, buffers, strategy];
  }

  async loadProgram(raymarcher: Raymarcher, preset: MandelboxPreset): Promise<PathProgram> {
    const features = getPathFeatures(preset);
    const { tracer, compilation } = this.entries.getOrCreate(JSON.stringify([raymarcher.id, features]), () =>
      this.createEntry(raymarcher, features),
    );
    const [environmentImage] = await Promise.all([loadPresetEnvironment(preset), compilation]);
    return { tracer, environmentImage };
  }

  dispose(): void {
    this.entries.dispose();
  }

  private createEntry(raymarcher: Raymarcher, features: PathFeatures): Entry {
    const tracer = new PathTracer(this.gpuRenderer, raymarcher, features, this.buffers, this.strategy);
    const compilation = compileKernels(this.gpuRenderer, tracer.kernels);
    return { tracer, compilation, dispose: () => void Promise.allSettled([compilation]).then(() => tracer.dispose()) };
  }
}
