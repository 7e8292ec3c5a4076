// Hierarchical cone marching ahead of the primary rays. One thread marches one cone: first per bucket, then per block
// of the bucket, starting where the bucket's cone stopped. The result is a start depth for each pixel's ray.
import {
  float,
  globalId,
  If,
  invocationLocalIndex,
  localId,
  Loop,
  uint,
  uniform,
  uvec2,
  vec2,
  vec4,
  workgroupBarrier,
  workgroupId,
} from 'three/tsl';
import type { ComputeNode, Node, WebGPURenderer } from 'three/webgpu';
import type { ResolvedView3D } from '../../../camera/resolved-view.ts';
import { GpuBuffer } from '../../gpu/buffer.ts';
import { createKernel } from '../../gpu/kernel.ts';
import { createWorkgroupArray } from '../../tsl/workgroup-array.ts';
import { BUCKET_SIZE, type BucketLayout } from './buckets.ts';
import type { Marcher } from './intersection.ts';
import { traceSpheres } from './sphere-trace.ts';
import type { MarchContext } from './march-context.ts';

/** In pixels. */
const BLOCK_SIZE = 4;
const BLOCKS_PER_SIDE = BUCKET_SIZE / BLOCK_SIZE;

/** The few cones that graze a silhouette would delay the whole pass, so their rays march the remaining distance. */
const MAX_STEPS = { direct: 24, deep: 200 };

/** A workgroup has one thread per block. Its buckets' cones share a subgroup, so few lanes are idle while they march. */
const BUCKETS_PER_WORKGROUP = 4;

/** The start of a primary ray. */
export interface RayStart {
  /** In frame pixels. */
  centre: Node<'vec2'>;
  startDepth: Node<'float'>;
  /** Continues the march of the prepass, if that has more state than a depth. */
  marcher?: Marcher;
}

export class ConePrepass {
  private readonly kernel: ComputeNode;
  /** Per block: the cone's final depth, the radius of the unbounding sphere there, and the centre in frame pixels. */
  private readonly results: GpuBuffer<'vec4'>;
  private readonly maxSteps = uniform(0);
  private readonly context: MarchContext;
  private readonly buckets: BucketLayout;

  constructor(gpuRenderer: WebGPURenderer, context: MarchContext, buckets: BucketLayout) {
    this.context = context;
    this.buckets = buckets;
    this.results = new GpuBuffer(gpuRenderer, 'vec4');
    this.kernel = createKernel('conePrepass', [BLOCKS_PER_SIDE, BLOCKS_PER_SIDE, BUCKETS_PER_WORKGROUP], () =>
      this.marchCones(),
    );
  }

  set({ preset, isDeep }: ResolvedView3D): void {
    const { camera, marching, lighting } = preset;
    const hasCommonOrigin = (camera.lens === 'pinhole' || camera.near === 0) && !lighting.depthOfField.enabled;
    const hasDistanceBound = marching.side === 'outside';
    const stepCount = Math.min(MAX_STEPS[isDeep ? 'deep' : 'direct'] / marching.stepSize, this.context.maxSteps.value);
    this.maxSteps.value = hasCommonOrigin && hasDistanceBound ? Math.floor(stepCount) : 0;
  }

  getPasses(bucketCount: number): ComputeNode[] {
    this.results.reserve(bucketCount * BLOCKS_PER_SIDE ** 2);
    this.kernel.dispatchSize = [1, 1, Math.ceil(bucketCount / BUCKETS_PER_WORKGROUP)];
    return [this.kernel];
  }

  /** Returns the start of the ray at `positionInBucket`. `bucket` is an index into the current `BucketRange`. */
  getRayStart(positionInBucket: Node<'uvec2'>, bucket: Node<'uint'>): RayStart {
    const cone = this.results.readOnly
      .element(getResultIndex(positionInBucket.div(uint(BLOCK_SIZE)), bucket))
      .toConst();
    return this.computeChildStart(cone, BLOCK_SIZE, 1, positionInBucket.mod(uvec2(BLOCK_SIZE)));
  }

  dispose(): void {
    this.kernel.dispose();
    this.results.dispose();
  }

  /**
   * The first threads march the buckets' cones, and then every thread its block's. One loop performs both, so that the
   * shader contains the formulas once.
   */
  private marchCones(): void {
    const { buckets, context, maxSteps } = this;
    const bucketCones = createWorkgroupArray('vec4', BUCKETS_PER_WORKGROUP);
    const bucket = workgroupId.z.mul(BUCKETS_PER_WORKGROUP).add(invocationLocalIndex).toConst();
    const isActive = invocationLocalIndex.lessThan(BUCKETS_PER_WORKGROUP).and(bucket.lessThan(buckets.count)).toVar();
    const [centre, startDepth] = [buckets.getBucketCentre(bucket).toVar(), context.rayGenerator.near.toVar()];
    const radius = float(getBlockRadius(BUCKET_SIZE)).toVar();
    const cone = vec4(0).toVar();
    Loop(2, ({ i: level }) => {
      If(isActive, () => {
        const ray = context.rayGenerator.generateRay(buckets.pixelToScreen(centre));
        const coneSlope = this.getPixelAngle().mul(radius).toConst();
        const { depth, freeDistance } = traceSpheres(context, { ray, startDepth, maxSteps, coneSlope });
        cone.assign(vec4(depth, freeDistance, centre));
      });
      If(level.equal(0), () => {
        If(isActive, () => void bucketCones.element(invocationLocalIndex).assign(cone));
        workgroupBarrier();
        const parent = bucketCones.element(localId.z).toConst();
        const start = this.computeChildStart(parent, BUCKET_SIZE, BLOCK_SIZE, localId.xy);
        centre.assign(start.centre);
        startDepth.assign(start.startDepth);
        radius.assign(getBlockRadius(BLOCK_SIZE));
        isActive.assign(globalId.z.lessThan(buckets.count));
      });
    });
    If(isActive, () => void this.results.node.element(getResultIndex(localId.xy, globalId.z)).assign(cone));
  }

  /** The start of the child at `position` in its parent. `parent` is as in `results`, and the sizes are in pixels. */
  private computeChildStart(
    parent: Node<'vec4'>,
    parentSize: number,
    childSize: number,
    position: Node<'uvec2'>,
  ): RayStart {
    const offset = vec2(position)
      .sub((parentSize / childSize - 1) / 2)
      .mul(childSize)
      .toConst();
    // The parent cone's last unbounding sphere is empty, so the child crosses it without sampling.
    const offAxis = offset.length().add(getBlockRadius(childSize)).mul(this.getPixelAngle()).mul(parent.x);
    const chord = parent.y.pow2().sub(offAxis.pow2()).max(float(0)).sqrt();
    return { centre: parent.zw.add(offset).toConst(), startDepth: parent.x.add(chord).toConst() };
  }

  private getPixelAngle(): Node<'float'> {
    return this.context.rayGenerator.angularSpread.mul(this.buckets.pixelSize.x.max(this.buckets.pixelSize.y.negate()));
  }
}

/** The distance from a block's centre to the centre of a corner pixel, in pixels. */
export const getBlockRadius = (blockSize: number): number => (blockSize - 1) * Math.SQRT1_2;

const getResultIndex = ({ x, y }: Node<'uvec2'>, bucket: Node<'uint'>): Node<'uint'> =>
  bucket.mul(BLOCKS_PER_SIDE).add(y).mul(BLOCKS_PER_SIDE).add(x);
