import { float, globalId, If, uniform, vec3 } from 'three/tsl';
import {
  Mesh,
  OrthographicCamera,
  PlaneGeometry,
  type ComputeNode,
  type Node,
  type NodeMaterial,
  type WebGPURenderer,
} from 'three/webgpu';
import type { ResolvedView3D } from '../../camera/resolved-view.ts';
import type { Size } from '../../math/geometry.ts';
import { isNonFinite } from '../tsl/bits.ts';
import type { GpuBuffer } from '../gpu/buffer.ts';
import { createKernel } from '../gpu/kernel.ts';
import type { Framebuffer } from '../gpu/framebuffer.ts';
import { createScreenMaterial } from '../gpu/screen-material.ts';
import { BUCKET_SIZE, getBucketCount } from './marching/buckets.ts';
import type { DistanceField } from './fields/distance-field.ts';
import type { EffectLevel, RayShading, Wavefront } from './shading/ray-shading.ts';
import type { MarchContext } from './marching/march-context.ts';
import type { Marcher, RayHit } from './marching/intersection.ts';
import type { DepthProbe } from './marching/depth-probe.ts';
import {
  isFirstRange,
  PrimaryRays,
  withBucketCount,
  type MarcherLayout,
  type PrimaryHit,
  type SampleRange,
} from './primary-rays.ts';

const OUTPUT_WORKGROUP_SIZE = 128;

/** The parameters of one dispatch. */
export interface DispatchParams extends SampleRange {
  effects: EffectLevel;
  /**
   * 'colour-depth' is one sample of 'colour', with the depth in place of the sample count.
   * 'foreground' is 'colour' with black for a miss, which is the colour premultiplied by alpha.
   * For 'depth', the channels are: the depth in the view's unit, or −1 for a miss; 1 if the ray hit at its start;
   * and 1 if its last distance estimate was NaN or infinite.
   */
  output: 'colour' | 'colour-depth' | 'foreground' | 'depth';
}

type RayOutput = { colour: Node<'vec3'>; depth: Node<'float'> };

/** One sample of the whole frame with all effects. The buckets are in row-major order, as `material` requires. */
export function createFullFrameDispatch(frame: Size): DispatchParams {
  const tile = { x: 0, y: 0, ...frame };
  return {
    frame,
    tile,
    firstBucket: 0,
    bucketCount: getBucketCount(tile),
    jitter: [0, 0],
    sample: 0,
    effects: 'all',
    output: 'colour',
  };
}

let nextId = 0;

/** The shaders of one distance field. The screen material and the compute kernel both call `computeOutput`. */
export class Raymarcher {
  /** Identifies this instance in a cache key. */
  readonly id: number = nextId++;
  /** Marches and shades a whole frame on the canvas. The passes from `getPrepasses` must run first. */
  readonly material: NodeMaterial;
  /** `dispose` waits for this, because three would otherwise reallocate the freed buffers. */
  private materialCompilation?: Promise<void>;
  /** Whether `compileMaterial` has completed. */
  isMaterialReady = false;
  readonly depthProbe: DepthProbe;
  readonly primaryRays: PrimaryRays;
  readonly shading: RayShading;
  private readonly gpuRenderer: WebGPURenderer;
  private readonly wavefront?: Wavefront;
  /** Writes the samples. It also marches and shades them, unless there is a wavefront. */
  private readonly raymarchKernel: ComputeNode;
  private readonly outputsDepth = uniform(0);
  private readonly storesDepth = uniform(0);
  private readonly showsBackground = uniform(1);
  private view!: ResolvedView3D;
  /** The effects to which `shading` is set. Undefined until it is set to `view`. */
  private shadingEffects?: EffectLevel;

  constructor(
    gpuRenderer: WebGPURenderer,
    field: DistanceField,
    marcherLayout: MarcherLayout,
    target: Framebuffer,
    createShading: (context: MarchContext, marcher: Marcher) => RayShading,
    recordBuffer?: GpuBuffer<'float'>,
  ) {
    this.gpuRenderer = gpuRenderer;
    const rays = (this.primaryRays = new PrimaryRays(gpuRenderer, field, marcherLayout));
    this.depthProbe = rays.depthProbe;
    this.shading = createShading(rays.context, rays.marcher);
    this.wavefront = recordBuffer && this.shading.createWavefront?.(rays, recordBuffer);
    this.raymarchKernel = this.createRaymarchKernel(target);
    this.material = createScreenMaterial((uv) => this.tracePixel(uv).colour);
  }

  /** Largest first, so that the driver compiles it while three builds the others. */
  get kernels(): ComputeNode[] {
    return [
      ...(this.wavefront?.kernels ?? []),
      this.raymarchKernel,
      ...this.primaryRays.kernels,
      ...(this.shading.kernels ?? []),
    ];
  }

  get hasWavefront(): boolean {
    return this.wavefront !== undefined;
  }

  /** The maximum number of formula steps per distance estimate. */
  getSampleCost(view: ResolvedView3D): number {
    return this.primaryRays.context.field.getSampleCost(view);
  }

  /** Starts compiling `material`, on the first call only. three builds the shader in one task, which blocks input. */
  compileMaterial(): void {
    if (this.materialCompilation) return;
    const mesh = Object.assign(new Mesh(new PlaneGeometry(2, 2), this.material), { frustumCulled: false });
    this.materialCompilation = this.gpuRenderer.compileAsync(mesh, new OrthographicCamera()).then(() => {
      mesh.geometry.dispose();
      this.isMaterialReady = true;
    });
  }

  setView(view: ResolvedView3D): void {
    this.view = view;
    this.shadingEffects = undefined;
    this.primaryRays.setView(view);
  }

  /** Sets the uniforms for `params`, and returns the passes that must precede `material` or the raymarch kernel. */
  getPrepasses(params: DispatchParams): ComputeNode[] {
    const isLit = this.view.preset.shading !== 'headlight' && params.output !== 'depth';
    if (this.shadingEffects !== params.effects) this.shading.set(this.view, params.effects);
    this.shadingEffects = params.effects;
    this.outputsDepth.value = Number(params.output === 'depth');
    this.showsBackground.value = Number(params.output !== 'foreground');
    this.storesDepth.value = Number(params.output === 'colour-depth');
    const rayPasses = this.primaryRays.getPrepasses(params, isLit);
    return [...rayPasses, ...((isLit && isFirstRange(params) && this.shading.getPrepasses?.(params.frame)) || [])];
  }

  /** Adds the samples of `params` to the target. */
  submit(params: DispatchParams): void {
    const { wavefront, raymarchKernel } = this;
    if (!wavefront) {
      const passes = [...this.getPrepasses(params), withBucketCount(raymarchKernel, params.bucketCount)];
      return void this.gpuRenderer.compute(passes);
    }
    const partSize = Math.ceil(params.bucketCount / Math.ceil(params.bucketCount / wavefront.maxBucketCount));
    for (let offset = 0; offset < params.bucketCount; offset += partSize) {
      const bucketCount = Math.min(partSize, params.bucketCount - offset);
      const prepasses = this.getPrepasses({ ...params, firstBucket: params.firstBucket + offset, bucketCount });
      raymarchKernel.dispatchSize = [(bucketCount * BUCKET_SIZE ** 2) / OUTPUT_WORKGROUP_SIZE, 1, 1];
      wavefront.submit(bucketCount, params.output !== 'depth', prepasses, raymarchKernel);
    }
  }

  /** Emits what `material` computes at `uv`, and the hit's depth in the view's unit, or −1 for a miss. */
  tracePixel(uv: Node<'vec2'>): RayOutput {
    return this.shadeHit(this.primaryRays.castAt(uv));
  }

  dispose(): void {
    const components = [this.material, this.raymarchKernel, this.wavefront, this.shading, this.primaryRays];
    void Promise.allSettled([this.materialCompilation]).then(() =>
      components.forEach((component) => component?.dispose()),
    );
  }

  private createRaymarchKernel(target: Framebuffer): ComputeNode {
    const { primaryRays: rays, wavefront } = this;
    const addSample = ({ colour, depth }: RayOutput, index: Node<'uint'>): void => {
      const firstCount = this.storesDepth.equal(0).select(float(1), depth).uniformFlow();
      target.addSample(index, colour, rays.sampleIndex.equal(0), firstCount);
    };
    if (!wavefront) return rays.createKernel('raymarch', (hit, index) => addSample(this.shadeHit(hit), index));
    const loadColour = (): Node<'vec3'> => wavefront.loadColour(globalId.x);
    return createKernel('writeSamples', [OUTPUT_WORKGROUP_SIZE], () => {
      rays.buckets.whenInTile(rays.buckets.getRayCentre(globalId.x), (index) => {
        addSample(this.computeOutput(wavefront.loadCameraHit(globalId.x), loadColour), index);
      });
    });
  }

  private shadeHit({ hit, screenPosition }: PrimaryHit): RayOutput {
    return this.computeOutput(hit, () =>
      this.shading.computeColour(hit, screenPosition, () => this.depthProbe.geometricMeanDepth),
    );
  }

  private computeOutput(hit: RayHit, getColour: () => Node<'vec3'>): RayOutput {
    const depth = hit.isHit.select(hit.depth, float(-1)).uniformFlow().toConst();
    const hitsAtStart = hit.isHit.and(hit.depth.lessThanEqual(hit.ray.start));
    const colour = vec3(depth, float(hitsAtStart), float(isNonFinite(hit.distance))).toVar();
    If(this.outputsDepth.equal(0), () => {
      colour.assign(getColour().mul(float(hit.isHit).max(this.showsBackground)));
    });
    return { colour, depth };
  }
}
