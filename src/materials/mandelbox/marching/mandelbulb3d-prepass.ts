// The prepass of Mandelbulb3D's marching rules. One thread marches the centre ray of a block of pixels, for as long as
// every ray of the block would take about the same steps. Each pixel's ray then continues from that state.
import { float, globalId, If, select, uint, uniform, uvec2, vec2 } from 'three/tsl';
import type { ComputeNode, Node, WebGPURenderer } from 'three/webgpu';
import { getImagePlaneHeight, getVerticalFov } from '../../../camera/projection.ts';
import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import { GpuBuffer } from '../../gpu/buffer.ts';
import { createKernel } from '../../gpu/kernel.ts';
import { BUCKET_SIZE, type BucketLayout } from './buckets.ts';
import { getBlockRadius, type RayStart } from './cone-prepass.ts';
import { getEpsilonInPixels, type Mandelbulb3dMarcher, type MarchState } from './mandelbulb3d-marcher.ts';
import { getRayPoint, type MarchContext } from './march-context.ts';

const WORKGROUP_SIZE = [8, 4] as const;

/** The assumed bound on the estimate's gradient. It exceeds 1, because many formulas overestimate the distance. */
const MAX_GRADIENT = { outside: 2, inside: 1.5 };
/** A small step size indicates a steeper estimate, so the bound outside is at least this divided by the step size. */
const MAX_GRADIENT_PER_INVERSE_STEP = 0.5;
/** Inside the solid, the estimate is at most this many epsilons above a hit. */
const MAX_INTERIOR_EXCESS = 2.25;
/** A margin that stops the shared march at its first sample. */
const UNLIMITED_MARGIN = 1e15;

export class Mandelbulb3dPrepass {
  private readonly kernel: ComputeNode;
  /** A `MarchState` per block. */
  private readonly states: GpuBuffer<'vec4'>;
  private readonly blockSize = uniform(4, 'uint');
  /** The most by which the estimates of a block's rays can be below its centre's, in pixels. */
  private readonly margins = { outside: uniform(0), inside: uniform(0) };
  /** The distance between rays a frame height apart, on the near plane, and its increase per unit of depth. */
  private readonly raySpacing = { base: uniform(0), growth: uniform(0) };
  private readonly buckets: BucketLayout;
  readonly marcher: Mandelbulb3dMarcher;

  constructor(gpuRenderer: WebGPURenderer, context: MarchContext, buckets: BucketLayout, marcher: Mandelbulb3dMarcher) {
    this.buckets = buckets;
    this.marcher = marcher;
    this.states = new GpuBuffer(gpuRenderer, 'vec4');
    this.kernel = createKernel('sharedMarch', [...WORKGROUP_SIZE], () => this.marchBlock(context));
  }

  set(view: ResolvedView3D): void {
    const { camera, marching, lighting } = view.preset;
    const planeHeight = getImagePlaneHeight(camera);
    this.raySpacing.base.value = (camera.near * planeHeight) / view.unit;
    this.raySpacing.growth.value = camera.lens === 'pinhole' ? planeHeight : getVerticalFov(camera);
    const maxInteriorRadius = (MAX_INTERIOR_EXCESS * getEpsilonInPixels(view)) / MAX_GRADIENT.inside;
    this.blockSize.value = marching.side === 'inside' && getBlockRadius(4) >= maxInteriorRadius ? 2 : 4;
    // The rays of a lens have no common origin.
    const radius = lighting.depthOfField.enabled ? UNLIMITED_MARGIN : getBlockRadius(this.blockSize.value);
    this.margins.outside.value =
      radius * Math.max(MAX_GRADIENT.outside, MAX_GRADIENT_PER_INVERSE_STEP / marching.stepSize);
    this.margins.inside.value = radius * MAX_GRADIENT.inside;
  }

  getPasses(bucketCount: number): ComputeNode[] {
    const blocksPerSide = BUCKET_SIZE / this.blockSize.value;
    this.states.reserve(bucketCount * blocksPerSide ** 2);
    this.kernel.dispatchSize = [...WORKGROUP_SIZE.map((size) => blocksPerSide / size), bucketCount];
    return [this.kernel];
  }

  /** Returns the start of the ray at `positionInBucket`. `bucket` is an index into the current `BucketRange`. */
  getRayStart(positionInBucket: Node<'uvec2'>, bucket: Node<'uint'>): RayStart {
    const state = this.loadState(positionInBucket, bucket);
    return {
      centre: this.toFramePosition(vec2(positionInBucket).add(0.5), bucket),
      startDepth: float(0),
      marcher: (input) => this.marcher.march(input, state),
    };
  }

  loadState(positionInBucket: Node<'uvec2'>, bucket: Node<'uint'>): MarchState {
    return this.states.readOnly
      .element(this.getBlockIndex(positionInBucket.div(uvec2(this.blockSize)), bucket))
      .toConst();
  }

  dispose(): void {
    this.kernel.dispose();
    this.states.dispose();
  }

  private marchBlock(context: MarchContext): void {
    const { rayGenerator, clipPlanes } = context;
    const centre = this.toFramePosition(vec2(globalId.xy).add(0.5).mul(float(this.blockSize)), globalId.z);
    const ray = rayGenerator.generateRay(this.buckets.pixelToScreen(centre));
    const pixelSize = this.buckets.pixelSize.x.max(this.buckets.pixelSize.y.negate());
    const isInside = context.marchesInside(ray);
    const margin = select(isInside, this.margins.inside, this.margins.outside).uniformFlow().mul(pixelSize).toVar();
    const getMargin = (depth: Node<'float'>): Node<'float'> =>
      depth.sub(ray.start).mul(this.raySpacing.growth).add(this.raySpacing.base).mul(margin);
    // Rays that start at a clip plane do so at different depths.
    If(clipPlanes.computeSignedDistance(getRayPoint(ray, ray.start)).greaterThan(getMargin(ray.start).negate()), () => {
      ray.end.assign(-1);
    });
    clipPlanes.clip(ray);
    const state = this.marcher.marchShared(ray, isInside, getMargin);
    this.states.node.element(this.getBlockIndex(globalId.xy, globalId.z)).assign(state);
  }

  private toFramePosition(positionInBucket: Node<'vec2'>, bucket: Node<'uint'>): Node<'vec2'> {
    return this.buckets
      .getBucketCentre(bucket)
      .add(positionInBucket.sub(BUCKET_SIZE / 2))
      .toConst();
  }

  private getBlockIndex({ x, y }: Node<'uvec2'>, bucket: Node<'uint'>): Node<'uint'> {
    const blocksPerSide = uint(BUCKET_SIZE).div(this.blockSize).toConst();
    return bucket.mul(blocksPerSide).add(y).mul(blocksPerSide).add(x);
  }
}
