import { uniform } from 'three/tsl';
import { Vector4, type WebGPURenderer } from 'three/webgpu';
import { GpuBuffer } from '../../gpu/buffer.ts';
import { ResourceStack } from '../../gpu/resource-stack.ts';
import { createRotationUniforms } from '../phases.ts';

export const Counter = { dequeued: 0, finished: 1 } as const;

/** The buffers and uniforms of the exact engine's kernel. */
export class ExactBindings {
  readonly memory: GpuBuffer<'ivec4'>;
  readonly instructions: GpuBuffer<'ivec4'>;
  readonly points: GpuBuffer<'vec2'>;
  readonly results: GpuBuffer<'uvec4'>;
  readonly counters: GpuBuffer<'uint'>;
  readonly pointCount = uniform(0, 'int');
  readonly blocks = uniform(0, 'int');
  readonly workgroupRows = uniform(0, 'int');
  readonly steps = uniform(0, 'int');
  readonly isFirstDispatch = uniform(0, 'int');
  readonly rotations = createRotationUniforms();
  readonly maxIterations = uniform(0, 'int');
  readonly escapeRadius = uniform(0);
  /** The offsets in the complex plane of one pixel to the right (xy) and up (zw), in units of 2^pixelExponent. */
  readonly pixelSteps = uniform(new Vector4());
  readonly pixelExponent = uniform(0, 'int');
  private readonly resources = new ResourceStack();

  constructor(gpuRenderer: WebGPURenderer) {
    this.memory = this.resources.add(new GpuBuffer(gpuRenderer, 'ivec4'));
    this.instructions = this.resources.add(new GpuBuffer(gpuRenderer, 'ivec4'));
    this.points = this.resources.add(new GpuBuffer(gpuRenderer, 'vec2'));
    this.results = this.resources.add(new GpuBuffer(gpuRenderer, 'uvec4'));
    this.counters = this.resources.add(new GpuBuffer(gpuRenderer, 'uint', 2));
    this.counters.node.toAtomic();
  }

  dispose(): void {
    this.resources.dispose();
  }
}
