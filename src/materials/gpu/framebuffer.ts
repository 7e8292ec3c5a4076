import { If, mix, uniform, uvec2, vec2, vec4 } from 'three/tsl';
import { Vector2, type Node, type WebGPURenderer } from 'three/webgpu';
import type { Size } from '../../math/geometry.ts';
import { GpuBuffer } from './buffer.ts';

/** The accumulation buffer of both scenes: the mean of each pixel's samples in linear RGB, top row first. */
export class Framebuffer {
  /** Per pixel: red, green, blue and the sample count. */
  readonly pixels: GpuBuffer<'vec4'>;
  size: Size = { width: 1, height: 1 };
  readonly sizeNode = uniform(new Vector2(1, 1));

  constructor(gpuRenderer: WebGPURenderer) {
    this.pixels = new GpuBuffer(gpuRenderer, 'vec4');
  }

  resize({ width, height }: Size): void {
    this.size = { width, height };
    this.sizeNode.value.set(width, height);
    this.pixels.resize(width * height);
  }

  /** Exchanges the pixels and the size with `other`, without copying. */
  swap(other: Framebuffer): void {
    const { size } = this;
    this.pixels.swap(other.pixels);
    this.resize(other.size);
    other.resize(size);
  }

  /**
   * Emits compute code that adds `colour` to the running mean of pixel `index`. `isFirst` resets the mean, and
   * stores `firstCount` as the sample count.
   */
  addSample(index: Node<'uint'>, colour: Node<'vec3'>, isFirst: Node<'bool'>, firstCount: Node<'float'> | 1 = 1): void {
    const pixel = this.pixels.node.element(index);
    const sample = colour.toVar();
    If(isFirst, () => {
      pixel.assign(vec4(sample, firstCount));
    }).Else(() => {
      const count = pixel.w.add(1).toVar();
      pixel.assign(vec4(mix(pixel.xyz, sample, count.reciprocal()), count));
    });
  }

  /** Returns the pixel at integer `coordinates`, which are clamped to the image. */
  loadPixel(coordinates: Node<'vec2'>): Node<'vec4'> {
    const pixel = uvec2(coordinates.clamp(0, this.sizeNode.sub(1)));
    return this.pixels.readOnly.element(pixel.y.mul(this.sizeNode.x.toUint()).add(pixel.x));
  }

  /** Bilinear lookup at `uv`, from (0, 0) at the top left to (1, 1) at the bottom right. */
  sampleColour(uv: Node<'vec2'>): Node<'vec3'> {
    const position = uv.mul(this.sizeNode).sub(0.5);
    const loadTexel = (x: number, y: number): Node<'vec3'> => this.loadPixel(position.floor().add(vec2(x, y))).xyz;
    const { x, y } = position.fract();
    return mix(mix(loadTexel(0, 0), loadTexel(1, 0), x), mix(loadTexel(0, 1), loadTexel(1, 1), x), y);
  }

  async read(): Promise<Float32Array> {
    return new Float32Array(await this.pixels.read());
  }

  dispose(): void {
    this.pixels.dispose();
  }
}
