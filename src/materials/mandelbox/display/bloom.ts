// Bloom comes from a separate, small render of the whole frame. Every tile thus adds the same glow, however wide it is.
import { bool, uniform, vec2, vec3, vec4 } from 'three/tsl';
import { Vector2, type ComputeNode, type Node, type WebGPURenderer } from 'three/webgpu';
import type { Size } from '../../../math/geometry.ts';
import { GpuBuffer } from '../../gpu/buffer.ts';
import { Framebuffer } from '../../gpu/framebuffer.ts';
import { createPixelKernel, type PixelKernel } from '../../gpu/kernel.ts';
import { ResourceStack } from '../../gpu/resource-stack.ts';
import { repeat } from '../../tsl/loops.ts';

const MAX_SOURCE_PIXELS = 2 ** 17;
/** The standard deviations of the Gaussians whose mean is the glow, as fractions of the frame's shorter side. */
const SIGMAS = [0.006, 0.02, 0.07];
const RADIUS_IN_SIGMAS = 3.5;

export function getBloomSourceSize({ width, height }: Size): Size {
  const scale = Math.min(1, Math.sqrt(MAX_SOURCE_PIXELS / (width * height)));
  return { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
}

export class Bloom {
  private readonly resources = new ResourceStack();
  private readonly glow: Framebuffer;
  /** Per pixel: the horizontal blur with each of `SIGMAS`. */
  private readonly rows: GpuBuffer<'vec4'>;
  private readonly size = uniform(new Vector2());
  private readonly kernels: PixelKernel[];

  constructor(gpuRenderer: WebGPURenderer, source: GpuBuffer<'vec4'>) {
    this.glow = this.resources.add(new Framebuffer(gpuRenderer));
    this.rows = this.resources.add(new GpuBuffer(gpuRenderer, 'vec4'));
    const getRowIndex = (index: Node<'uint'>, level: number): Node<'uint'> => index.mul(SIGMAS.length).add(level);
    this.kernels = [
      createPixelKernel('blurRows', (pixel, index) => {
        for (const level of SIGMAS.keys()) {
          const mean = this.blur(pixel, 'x', level, (tap) => source.readOnly.element(tap).xyz);
          this.rows.node.element(getRowIndex(index, level)).assign(vec4(mean, 0));
        }
      }),
      createPixelKernel('blurColumns', (pixel, index) => {
        const sum = vec3(0).toVar();
        for (const level of SIGMAS.keys())
          sum.addAssign(this.blur(pixel, 'y', level, (tap) => this.rows.readOnly.element(getRowIndex(tap, level)).xyz));
        this.glow.addSample(index, sum.div(SIGMAS.length), bool(true));
      }),
    ].map((kernel) => this.resources.add(kernel));
  }

  /** Returns the passes that blur a source of `size`. */
  getPasses(size: Size): ComputeNode[] {
    this.size.value.set(size.width, size.height);
    this.glow.resize(size);
    this.rows.resize(size.width * size.height * SIGMAS.length);
    return this.kernels.map((kernel) => kernel.withDispatchSize(size));
  }

  /** `uv` spans the frame. */
  sampleGlow(uv: Node<'vec2'>): Node<'vec3'> {
    return this.glow.sampleColour(uv);
  }

  dispose(): void {
    this.resources.dispose();
  }

  /** The Gaussian mean along `axis` of the pixels inside the frame. */
  private blur(
    pixel: Node<'uvec2'>,
    axis: 'x' | 'y',
    level: number,
    loadColour: (index: Node<'uint'>) => Node<'vec3'>,
  ): Node<'vec3'> {
    const sigma = this.size.x.min(this.size.y).mul(SIGMAS[level]!).max(0.3).toConst();
    const [centre, radius] = [vec2(pixel).toConst(), sigma.mul(RADIUS_IN_SIGMAS).ceil().toConst()];
    const position = centre[axis].sub(radius).max(0).toVar();
    const sum = vec4(0).toVar();
    repeat(centre[axis].add(radius).add(1).min(this.size[axis]).sub(position), () => {
      const { x, y } = axis === 'x' ? vec2(position, centre.y) : vec2(centre.x, position);
      const weight = position.sub(centre[axis]).div(sigma).pow2().mul(-0.5).exp();
      sum.addAssign(vec4(loadColour(y.mul(this.size.x).add(x).toUint()), 1).mul(weight));
      position.addAssign(1);
    });
    return sum.xyz.div(sum.w);
  }
}
