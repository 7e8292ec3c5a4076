import { uniform } from 'three/tsl';
import { Vector2, type Node, type WebGPURenderer } from 'three/webgpu';
import { GpuBuffer } from '../../gpu/buffer.ts';
import { ResourceStack } from '../../gpu/resource-stack.ts';
import { createRotationUniforms } from '../phases.ts';

/**
 * The reference orbit and BLA table on the GPU, as `reference-layout.ts` describes them, and the view relative to them.
 */
export class ReferenceBuffers {
  readonly points: GpuBuffer<'uvec4'>;
  readonly folds: GpuBuffer<'vec2'>;
  readonly blaSteps: GpuBuffer<'vec4'>;
  /** A pixel at or beyond this reference index waits for the orbit to be extended. */
  readonly waitingPoint = uniform(0, 'uint');
  /** 0 once the orbit fills its buffer. Measuring a period then no longer waits for it. */
  readonly canGrow = uniform(1, 'uint');
  /** True for a view from `createPagedReader`, which reads these two uniforms. */
  readonly isPaged: boolean = false;
  readonly pageTableStart = uniform(0, 'uint');
  readonly pagePoints = uniform(1, 'uint');

  /**
   * In units of 2^exponent: the offsets of one pixel right and up, and of the frame's centre from the reference point.
   */
  readonly right = uniform(new Vector2());
  readonly up = uniform(new Vector2());
  readonly centre = uniform(new Vector2());
  readonly exponent = uniform(0, 'int');
  /** The complex ratio up / right. A holomorphic map preserves it, so one derivative determines the other. */
  readonly upOverRight = uniform(new Vector2());

  /** The reference point's c, rounded to f32. */
  readonly constant = uniform(new Vector2());
  /** log₂ of the derivative per pixel above which f32 resolves adjacent pixels without the reference. */
  readonly log2DirectDerivative = uniform(0);
  readonly rotations = createRotationUniforms();
  readonly escapeRadius = uniform(0);
  readonly limit = uniform(0, 'uint');
  private readonly resources = new ResourceStack();

  constructor(gpuRenderer: WebGPURenderer) {
    this.points = this.resources.add(new GpuBuffer(gpuRenderer, 'uvec4'));
    this.folds = this.resources.add(new GpuBuffer(gpuRenderer, 'vec2'));
    this.blaSteps = this.resources.add(new GpuBuffer(gpuRenderer, 'vec4'));
  }

  dispose(): void {
    this.resources.dispose();
  }

  // The remaining methods emit shader code.

  getPoint(pointIndex: Node<'uint'>): Node<'uvec4'> {
    return this.points.readOnly.element(pointIndex);
  }

  /** Fold number `foldIndex` of the step from a point, where every point has `foldCount` entries. */
  getFold(pointIndex: Node<'uint'>, foldCount: number, foldIndex: number): Node<'vec2'> {
    return this.folds.readOnly.element(pointIndex.mul(foldCount).add(foldIndex));
  }

  /** Whether a pixel at `pointIndex` must wait for the orbit to be extended, or for a page of it. */
  isWaiting(pointIndex: Node<'uint'>): Node<'bool'> {
    return pointIndex.greaterThanEqual(this.waitingPoint);
  }
}
