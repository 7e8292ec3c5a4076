import { vec2, uint, uniform } from 'three/tsl';
import { Vector2, type Node, type WebGPURenderer } from 'three/webgpu';
import type { Rect } from '../../../../math/geometry.ts';
import { GpuBuffer } from '../../../gpu/buffer.ts';
import { packHalfVector, unpackHalfVector } from '../../../tsl/packed-vectors.ts';

/** The uniforms of a rectangle of the frame whose pixels a buffer stores in row-major order. */
export class PixelGrid {
  readonly origin = uniform(new Vector2());
  readonly size = uniform(new Vector2());

  set({ x, y, width, height }: Rect): void {
    this.origin.value.set(x, y);
    this.size.value.set(width, height);
  }

  /** `position` is in the frame, here and below. */
  containsPosition(position: Node<'vec2'>): Node<'bool'> {
    return position
      .greaterThanEqual(this.origin)
      .all()
      .and(position.lessThan(this.origin.add(this.size)).all());
  }

  /** Returns the index of the grid's nearest pixel. */
  getIndex(position: Node<'vec2'>): Node<'uint'> {
    const { x, y } = position.sub(this.origin).clamp(vec2(0), this.size.sub(1)).toConst();
    return y.toUint().mul(this.size.x.toUint()).add(x.toUint()).toConst();
  }
}

/** An image with planes of four half-float channels. */
export class PlaneBuffer {
  readonly buffer: GpuBuffer<'uvec2'>;
  private readonly planeSize = uniform(0, 'uint');
  private readonly planeCount: number;

  constructor(gpuRenderer: WebGPURenderer, planeCount: number) {
    this.buffer = new GpuBuffer(gpuRenderer, 'uvec2');
    this.planeCount = planeCount;
  }

  reserve(pixelCount: number): void {
    this.planeSize.value = pixelCount;
    this.buffer.reserve(pixelCount * this.planeCount);
  }

  /** A kernel that also stores needs the binding `node`. */
  load(index: Node<'uint'>, plane: Node<'uint'> | number, binding: 'node' | 'readOnly' = 'readOnly'): Node<'vec4'> {
    return unpackHalfVector(this.buffer[binding].element(this.planeSize.mul(plane).add(index)).toConst());
  }

  store(index: Node<'uint'>, planes: Node<'vec4'>[], firstPlane: Node<'uint'> = uint(0)): void {
    for (const [plane, values] of planes.entries())
      this.buffer.node.element(this.planeSize.mul(firstPlane.add(plane)).add(index)).assign(packHalfVector(values));
  }

  dispose(): void {
    this.buffer.dispose();
  }
}

/** Two images of the same size. A pass reads one and writes the other. */
export class FeatureMap {
  readonly input: PlaneBuffer;
  readonly output: PlaneBuffer;

  constructor(gpuRenderer: WebGPURenderer, planeCount: number) {
    this.input = new PlaneBuffer(gpuRenderer, planeCount);
    this.output = new PlaneBuffer(gpuRenderer, planeCount);
  }

  reserve(pixelCount: number): void {
    for (const planes of [this.input, this.output]) planes.reserve(pixelCount);
  }

  /** Makes the output the next pass's input. */
  swap(): void {
    this.input.buffer.swap(this.output.buffer);
  }

  dispose(): void {
    for (const planes of [this.input, this.output]) planes.dispose();
  }
}
