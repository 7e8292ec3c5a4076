import { bool, float, If, localId, uint, uniform, vec2, vec4, workgroupBarrier } from 'three/tsl';
import { Vector2, type ComputeNode, type Node, type WebGPURenderer } from 'three/webgpu';
import { GpuBuffer } from '../../gpu/buffer.ts';
import { createKernel } from '../../gpu/kernel.ts';
import { repeat } from '../../tsl/loops.ts';
import { createWorkgroupArray } from '../../tsl/workgroup-array.ts';
import { getHitEpsilon } from './camera-rays.ts';
import { getRayPoint, type MarchContext } from './march-context.ts';
import { castRay, type Marcher } from './intersection.ts';

export const DEPTH_PROBE_SIZE = 16;
/** The probed area, in frame heights. It is constant, so shading does not depend on the size of an export. */
export const DEPTH_PROBE_EXTENT = [1.5, 0.95] as const;

export interface PickResult {
  /** The vector from the camera to the pick ray's hit. Undefined for a miss. */
  toTarget?: [x: number, y: number, z: number];
  surfaceDistance: number;
}

/**
 * One workgroup, one ray per thread, spread over the view. It measures the depths for automatic fog scale and focus.
 * Thread 0 casts the pick ray, and thread 1 the centre ray.
 */
export class DepthProbe {
  /** The screen position of the pick ray, whose result `read` returns. */
  readonly pickPosition = uniform(new Vector2());
  readonly pass: ComputeNode;
  /**
   * Row 0: mean depth, centre depth, the camera's distance to the surface. Row 1: the pick ray's hit, and 1 if it hit.
   */
  private readonly results: GpuBuffer<'vec4'>;

  constructor(gpuRenderer: WebGPURenderer, context: MarchContext, marcher: Marcher) {
    this.results = new GpuBuffer(gpuRenderer, 'vec4', 2);
    const depths = createWorkgroupArray('float', DEPTH_PROBE_SIZE ** 2);
    const getDepth = (index: Node | number): Node<'float'> => depths.element(index);
    this.pass = createKernel('depthProbe', [DEPTH_PROBE_SIZE, DEPTH_PROBE_SIZE], () => {
      const index = localId.y.mul(DEPTH_PROBE_SIZE).add(localId.x).toConst();
      const screenPosition = vec2(localId.xy)
        .add(0.5)
        .div(DEPTH_PROBE_SIZE)
        .sub(0.5)
        .mul(vec2(...DEPTH_PROBE_EXTENT))
        .toVar();
      If(index.equal(0), () => void screenPosition.assign(this.pickPosition)).ElseIf(
        index.equal(1),
        () => void screenPosition.assign(vec2(0)),
      );
      const { ray, depth, isHit } = castRay(
        context,
        marcher,
        context.rayGenerator.generateRay(screenPosition, 'nominal'),
      );
      getDepth(index).assign(isHit.select(depth.max(1e-12), float(0)));
      workgroupBarrier();
      If(index.equal(0), () => {
        const [logSum, hitCount, rayIndex] = [float(0).toVar(), float(0).toVar(), uint(0).toVar()];
        // A driver unrolls a `Loop` of this count, which doubles the kernel's compile time.
        repeat(float(DEPTH_PROBE_SIZE ** 2 - 1), () => {
          rayIndex.addAssign(1);
          If(getDepth(rayIndex).greaterThan(0), () => {
            logSum.addAssign(getDepth(rayIndex).log2());
            hitCount.addAssign(1);
          });
        });
        const surfaceDistance = context.sampleDistance(context.field.eye, getHitEpsilon(ray, float(0)), bool(false));
        const meanDepth = hitCount
          .greaterThan(0)
          .select(logSum.div(hitCount).exp2(), surfaceDistance.max(1e-12))
          .toConst();
        const centreDepth = getDepth(1).greaterThan(0).select(getDepth(1), meanDepth);
        this.results.node.element(0).assign(vec4(meanDepth, centreDepth, surfaceDistance, 0));
        this.results.node.element(1).assign(vec4(getRayPoint(ray, depth).sub(context.field.eye), float(isHit)));
      });
    });
    this.pass.dispatchSize = [1, 1, 1];
  }

  /** The geometric mean over the rays that hit. */
  get geometricMeanDepth(): Node<'float'> {
    return this.results.readOnly.element(0).x;
  }

  get centreDepth(): Node<'float'> {
    return this.results.readOnly.element(0).y;
  }

  async read(unit: number): Promise<PickResult> {
    const [, , surfaceDistance = 0, , x = 0, y = 0, z = 0, isHit] = new Float32Array(await this.results.read());
    return { surfaceDistance: surfaceDistance * unit, toTarget: isHit ? [x * unit, y * unit, z * unit] : undefined };
  }

  dispose(): void {
    this.pass.dispose();
    this.results.dispose();
  }
}
