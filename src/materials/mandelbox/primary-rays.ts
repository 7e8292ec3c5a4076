import { globalId, hash, If, uniform, uvec2 } from 'three/tsl';
import type { ComputeNode, Node, WebGPURenderer } from 'three/webgpu';
import { getImagePlaneHeight } from '../../camera/projection.ts';
import type { ResolvedView3D } from '../../camera/resolved-view.ts';
import { usesMandelbulb3dShading } from '../../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import { createKernel } from '../gpu/kernel.ts';
import { computeUnitVector } from '../tsl/safe-math.ts';
import type { DistanceField } from './fields/distance-field.ts';
import { BUCKET_SIZE, BucketLayout, type BucketRange } from './marching/buckets.ts';
import type { Ray } from './marching/camera-rays.ts';
import { ConePrepass, type RayStart } from './marching/cone-prepass.ts';
import { DepthProbe } from './marching/depth-probe.ts';
import type { Marcher, RayHit } from './marching/intersection.ts';
import { Mandelbulb3dPrepass } from './marching/mandelbulb3d-prepass.ts';
import { MarchContext } from './marching/march-context.ts';
import { SceneMarcher } from './marching/scene-marcher.ts';

/** Each dimension must divide `BUCKET_SIZE`. */
const WORKGROUP_SIZE = [8, 16] as const;

/** One sample of a range of buckets. */
export interface SampleRange extends BucketRange {
  sample: number;
}

/** A marched camera ray. */
export interface PrimaryHit {
  hit: RayHit;
  /** In frame heights from the centre, y up. */
  screenPosition: Node<'vec2'>;
  /** In the frame, from its top left. */
  pixel: Node<'uvec2'>;
}

/** The marching parameters that are compiled into the shaders, so that unused marchers cost nothing. */
export interface MarcherLayout {
  isMandelbulb3d: boolean;
  hasInterior: boolean;
}

export const getMarcherLayout = ({ marching }: MandelboxPreset): MarcherLayout => ({
  isMandelbulb3d: marching.mandelbulb3d !== undefined,
  hasInterior: marching.side !== 'outside',
});

export const isFirstRange = ({ sample, firstBucket }: SampleRange): boolean => sample === 0 && firstBucket === 0;

/** Casts the camera rays of one distance field, for every integrator. */
export class PrimaryRays {
  readonly context: MarchContext;
  readonly marcher: Marcher;
  readonly depthProbe: DepthProbe;
  readonly buckets = new BucketLayout();
  readonly sampleIndex = uniform(0);
  /** Defined if the rays follow Mandelbulb3D's rules. */
  readonly mandelbulb3dPrepass?: Mandelbulb3dPrepass;
  private readonly sceneMarcher: SceneMarcher;
  private readonly conePrepass: ConePrepass | Mandelbulb3dPrepass;
  /** The lens radius as a fraction of the focus distance, and the focus distance (0 for autofocus). */
  private readonly aperture = uniform(0);
  private readonly focus = uniform(0);
  private view!: ResolvedView3D;

  constructor(gpuRenderer: WebGPURenderer, field: DistanceField, layout: MarcherLayout) {
    this.context = new MarchContext(field, layout.hasInterior);
    this.sceneMarcher = new SceneMarcher(this.context, layout.isMandelbulb3d);
    const { march, mandelbulb3dMarcher } = this.sceneMarcher;
    this.marcher = march;
    this.depthProbe = new DepthProbe(gpuRenderer, this.context, this.marcher);
    this.mandelbulb3dPrepass =
      mandelbulb3dMarcher && new Mandelbulb3dPrepass(gpuRenderer, this.context, this.buckets, mandelbulb3dMarcher);
    this.conePrepass = this.mandelbulb3dPrepass ?? new ConePrepass(gpuRenderer, this.context, this.buckets);
  }

  get kernels(): ComputeNode[] {
    return [this.depthProbe.pass, ...this.conePrepass.getPasses(1)];
  }

  setView(view: ResolvedView3D): void {
    this.view = view;
    for (const component of [this.sceneMarcher, this.conePrepass]) component.set(view);
  }

  /**
   * Sets the uniforms for `range`, and returns the passes that must precede its rays. Only rays that are `isShaded` use
   * the lens and the depth probe.
   */
  getPrepasses(range: SampleRange, isShaded: boolean): ComputeNode[] {
    const { preset, frame, unit } = this.view;
    const { enabled, aperture, focus } = preset.lighting.depthOfField;
    this.buckets.set(range, frame.width / frame.height);
    this.sampleIndex.value = range.sample;
    // A single depth-of-field sample is only noise, so sample 0 uses a pinhole.
    this.aperture.value =
      isShaded && enabled && range.sample > 0 ? (aperture / 100) * getImagePlaneHeight(preset.camera) : 0;
    this.focus.value = focus === 'auto' ? 0 : focus / unit;
    const usesDepthProbe = isShaded && (enabled || !usesMandelbulb3dShading(preset));
    const probePasses = usesDepthProbe && isFirstRange(range) ? [this.depthProbe.pass] : [];
    return [...probePasses, ...this.conePrepass.getPasses(range.bucketCount)];
  }

  /** Creates a pass with one thread per ray. `index` is the pixel's row-major index in the tile. */
  createKernel(name: string, body: (primaryHit: PrimaryHit, index: Node<'uint'>) => void): ComputeNode {
    return createKernel(name, [...WORKGROUP_SIZE], () => {
      const rayStart = this.conePrepass.getRayStart(globalId.xy, globalId.z);
      this.buckets.whenInTile(rayStart.centre, (index) => body(this.castFrom(rayStart), index));
    });
  }

  /** Emits the unclipped ray of the current sample at `centre`, in frame pixels. */
  generateRay(centre: Node<'vec2'>): { ray: Ray; screenPosition: Node<'vec2'> } {
    const screenPosition = this.buckets.pixelToScreen(centre);
    const ray = this.context.rayGenerator.generateRay(screenPosition);
    If(this.aperture.greaterThan(0), () => {
      const focus = this.focus.greaterThan(0).select(this.focus, this.depthProbe.centreDepth).toConst();
      this.context.rayGenerator.applyThinLens(
        ray,
        sampleLensPoint(centre, this.sampleIndex).mul(this.aperture.mul(focus)),
        focus,
      );
    });
    return { ray, screenPosition };
  }

  /** Emits the ray at `uv` of a whole frame whose buckets are in row-major order, for a fragment shader. */
  castAt(uv: Node<'vec2'>): PrimaryHit {
    const pixel = uvec2(uv.mul(this.buckets.frameSize)).toConst();
    const bucket = pixel.div(uvec2(BUCKET_SIZE)).toConst();
    const bucketIndex = bucket.y.mul(this.buckets.columns).add(bucket.x);
    return this.castFrom(this.conePrepass.getRayStart(pixel.mod(uvec2(BUCKET_SIZE)), bucketIndex));
  }

  dispose(): void {
    for (const component of [this.depthProbe, this.conePrepass, this.context.field]) component.dispose();
  }

  private castFrom({ centre, startDepth, marcher }: RayStart): PrimaryHit {
    const { ray, screenPosition } = this.generateRay(centre);
    return { hit: this.sceneMarcher.castCameraRay(ray, startDepth, marcher), screenPosition, pixel: uvec2(centre) };
  }
}

/** Sets the dispatch of a kernel from `PrimaryRays.createKernel`, and returns it. */
export function withBucketCount(kernel: ComputeNode, bucketCount: number): ComputeNode {
  kernel.dispatchSize = [BUCKET_SIZE / WORKGROUP_SIZE[0], BUCKET_SIZE / WORKGROUP_SIZE[1], bucketCount];
  return kernel;
}

const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Returns a point in the unit disc, from a low-discrepancy sequence with a per-pixel random offset. */
function sampleLensPoint(centre: Node<'vec2'>, sample: Node<'float'>): Node<'vec2'> {
  const seed = centre.y.toUint().mul(65_536).add(centre.x.toUint()).toConst();
  const angle = hash(seed)
    .add(sample.mul(GOLDEN_RATIO))
    .mul(2 * Math.PI)
    .toConst();
  const radius = hash(seed.bitNot())
    .add(sample.mul(Math.SQRT2 - 1))
    .fract()
    .sqrt();
  return computeUnitVector(angle).mul(radius);
}
