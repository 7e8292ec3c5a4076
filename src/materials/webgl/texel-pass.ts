import { Fn, ivec2, screenUV } from 'three/tsl';
import {
  NearestFilter,
  NoBlending,
  NodeMaterial,
  QuadMesh,
  RenderTarget,
  RGBAIntegerFormat,
  UnsignedIntType,
  type Node,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Size } from '../../math/geometry.ts';
import { loadUintTexel } from '../tsl/bits.ts';

/** Replaces a small compute pass and its buffer on WebGL2: a fragment shader writes one `uvec4` per texel. */
export class TexelPass {
  private readonly target: RenderTarget;
  private readonly material = new NodeMaterial();
  private readonly quad = new QuadMesh(this.material);

  constructor({ width, height }: Size, computeTexel: (uv: Node<'vec2'>) => Node<'uvec4'>) {
    this.target = new RenderTarget(width, height, {
      format: RGBAIntegerFormat,
      type: UnsignedIntType,
      minFilter: NearestFilter,
      magFilter: NearestFilter,
      depthBuffer: false,
    });
    Object.assign(this.material, { fragmentNode: Fn(() => computeTexel(screenUV))(), blending: NoBlending });
  }

  /** Loads the texel at row-major `index`. */
  element(index: Node<'int'>): Node<'uvec4'> {
    const { texture, width } = this.target;
    return loadUintTexel(texture, ivec2(index.mod(width), index.div(width)));
  }

  run(gpuRenderer: WebGPURenderer): void {
    gpuRenderer.setRenderTarget(this.target);
    this.quad.render(gpuRenderer);
    gpuRenderer.setRenderTarget(null);
  }

  dispose(): void {
    this.target.dispose();
    this.material.dispose();
  }
}
