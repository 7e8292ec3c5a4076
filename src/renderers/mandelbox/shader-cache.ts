import type { WebGPURenderer } from 'three/webgpu';
import { getShapeKey } from '../../formulas/3d/distance.ts';
import { getMarcherLayout } from '../../materials/mandelbox/primary-rays.ts';
import { Raymarcher } from '../../materials/mandelbox/raymarcher.ts';
import { GpuBuffer } from '../../materials/gpu/buffer.ts';
import type { Framebuffer } from '../../materials/gpu/framebuffer.ts';
import { compileKernels } from '../../materials/gpu/kernel.ts';
import {
  countImportedLights,
  getLightLayout,
  hasReflections,
  usesMandelbulb3dShading,
} from '../../presets/mandelbox/lighting.ts';
import { listShadingMapKeys } from '../../presets/mandelbox/maps.ts';
import { assertShaderAllowed } from '../../presets/mandelbox/shader-allowlist.ts';
import { LruCache } from '../lru-cache.ts';
import { createField, getPreviewFeatures, loadShading, type ShaderRequest } from './shader-parts.ts';

const MAX_CACHED_SHADERS = 8;

/** `raymarcher` or `error` is set once `promise` has settled. */
interface Compilation {
  promise: Promise<Raymarcher>;
  raymarcher?: Raymarcher;
  error?: unknown;
  dispose(): void;
}

/** Presets with the same key differ only in uniforms and in `isDeep`. */
export const getProgramKey = ({ preset }: ShaderRequest): string =>
  JSON.stringify([
    preset.distanceFunction?.code ?? getShapeKey(preset),
    getMarcherLayout(preset),
    usesMandelbulb3dShading(preset)
      ? countImportedLights(preset)
      : [getLightLayout(preset.lighting), preset.lighting.glow.enabled],
    hasReflections(preset),
    getPreviewFeatures(preset),
    listShadingMapKeys(preset),
  ]);

/** An LRU cache of raymarchers, which compile asynchronously. */
export class ShaderCache {
  private readonly compilations = new LruCache<Compilation>(MAX_CACHED_SHADERS);
  private readonly gpuRenderer: WebGPURenderer;
  private readonly framebuffer: Framebuffer;
  /** Shared by the raymarchers' wavefronts. */
  private readonly recordBuffer: GpuBuffer<'float'>;

  constructor(gpuRenderer: WebGPURenderer, framebuffer: Framebuffer) {
    this.gpuRenderer = gpuRenderer;
    this.framebuffer = framebuffer;
    this.recordBuffer = new GpuBuffer(gpuRenderer, 'float');
  }

  compile(request: ShaderRequest): Promise<Raymarcher> {
    return this.getCompilation(request).promise;
  }

  /** Starts the compilation if necessary, and returns `undefined` until it is complete. Throws if it has failed. */
  poll(request: ShaderRequest): Raymarcher | undefined {
    const { raymarcher, error } = this.getCompilation(request);
    if (error) throw error;
    return raymarcher;
  }

  /** Frees up to 128 MiB, which the next dispatch of a wavefront allocates again. */
  releaseRecordBuffer(): void {
    this.recordBuffer.resize(1);
  }

  dispose(): void {
    this.compilations.dispose();
    this.recordBuffer.dispose();
  }

  private getCompilation(request: ShaderRequest): Compilation {
    assertShaderAllowed(request.preset);
    const key = getProgramKey(request) + request.isDeep;
    return this.compilations.getOrCreate(key, () => this.startCompilation(request));
  }

  private startCompilation(request: ShaderRequest): Compilation {
    const compilation: Compilation = {
      promise: this.buildRaymarcher(request),
      dispose: () => void Promise.allSettled([compilation.promise]).then(() => compilation.raymarcher?.dispose()),
    };
    compilation.promise.then(
      (raymarcher) => (compilation.raymarcher = raymarcher),
      (error: unknown) => (compilation.error = error),
    );
    return compilation;
  }

  private async buildRaymarcher(request: ShaderRequest): Promise<Raymarcher> {
    const raymarcher = new Raymarcher(
      this.gpuRenderer,
      await createField(this.gpuRenderer, request),
      getMarcherLayout(request.preset),
      this.framebuffer,
      await loadShading(this.gpuRenderer, request),
      this.recordBuffer,
    );
    await compileKernels(this.gpuRenderer, raymarcher.kernels);
    return raymarcher;
  }
}
