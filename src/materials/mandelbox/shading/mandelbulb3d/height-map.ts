// A small map of the surface's height over the whole frame, and its blurred levels, for screen-space occlusion.
import { float, uint, uniform, vec2, vec3, vec4 } from 'three/tsl';
import { Vector2, type ComputeNode, type Node, type WebGPURenderer } from 'three/webgpu';
import type { Size } from '../../../../math/geometry.ts';
import { GpuBuffer } from '../../../gpu/buffer.ts';
import { createPixelKernel, type PixelKernel } from '../../../gpu/kernel.ts';
import { ResourceStack } from '../../../gpu/resource-stack.ts';

/** The longer side of the height map, in texels. A smaller frame has one texel per pixel. */
export const MAX_MAP_SIZE = 320;
/** Enough for the wide method on a square map of `MAX_MAP_SIZE`. */
export const MAX_LEVEL_COUNT = 7;

/** Returns the height of the surface at a screen position, in frame heights from the centre, y up. */
export type HeightTracer = (screenPosition: Node<'vec2'>) => Node<'float'>;

export class HeightMap {
  /** In texels. */
  readonly size = uniform(new Vector2(1, 1));
  readonly aspect = uniform(1);
  /** The spacing of the first blur's taps, in texels. */
  private readonly blurStride = uniform(1);
  private readonly resources = new ResourceStack();
  /** The levels, one after another. Heights are in frame heights. */
  private readonly heights: GpuBuffer<'float'>;
  /** Per texel of `heights`: the coefficients of 1, x, y and x·y that interpolate from it, so that a sample is one load. */
  private readonly patches: GpuBuffer<'vec4'>;
  private readonly passes: PixelKernel[];
  private readonly patchPass: PixelKernel;

  constructor(gpuRenderer: WebGPURenderer, traceHeight: HeightTracer) {
    this.heights = this.resources.add(new GpuBuffer(gpuRenderer, 'float', MAX_LEVEL_COUNT * MAX_MAP_SIZE ** 2));
    this.patches = this.resources.add(new GpuBuffer(gpuRenderer, 'vec4'));
    const marchPass = createPixelKernel('heightMap', (texel, index) => {
      const position = vec2(texel).add(0.5).div(this.size).sub(0.5).mul(vec2(this.aspect, -1));
      this.heights.node.element(index).assign(traceHeight(position.toConst()));
    });
    const blurPasses = Array.from({ length: MAX_LEVEL_COUNT - 1 }, (_, level) =>
      createPixelKernel(`blurHeightMap${level}`, (texel) => this.blurTexel(level, vec2(texel).toConst())),
    );
    this.passes = [marchPass, ...blurPasses].map((pass) => this.resources.add(pass));
    this.patchPass = this.resources.add(
      createPixelKernel('heightPatches', (texel, index) => this.writePatch(vec2(texel).toConst(), index)),
    );
  }

  get kernels(): ComputeNode[] {
    return [...this.passes, this.patchPass].map((pass) => pass.withDispatchSize({ width: 1, height: 1 }));
  }

  /** The passes that fill the first `levelCount` levels. */
  getPasses(size: Size, aspect: number, levelCount: number, blurStride: number): ComputeNode[] {
    this.size.value.set(size.width, size.height);
    this.aspect.value = aspect;
    this.blurStride.value = blurStride;
    this.patches.reserve(levelCount * size.width * size.height);
    return [
      ...this.passes.slice(0, levelCount).map((pass) => pass.withDispatchSize(size)),
      this.patchPass.withDispatchSize({ width: size.width, height: levelCount * size.height }),
    ];
  }

  /** `levelStart` is the level times the texel count, and `position` is in texels, within the map. */
  interpolateHeight(levelStart: Node<'float'>, position: Node<'vec2'>): Node<'float'> {
    const corner = position.floor().toConst();
    const { x, y } = position.sub(corner).toConst();
    const patch = this.patches.readOnly
      .element(uint(corner.y.mul(this.size.x).add(corner.x).add(levelStart)))
      .toConst();
    return patch.w.mul(y).add(patch.y).mul(x).add(patch.z.mul(y).add(patch.x));
  }

  dispose(): void {
    this.resources.dispose();
  }

  private getTexelIndex(level: Node<'float'>, texel: Node<'vec2'>): Node<'uint'> {
    const { x, y } = texel.clamp(vec2(0), this.size.sub(1)).toConst();
    return uint(level.mul(this.size.y).add(y).mul(this.size.x).add(x));
  }

  /** `texel.y` runs through the rows of every level. */
  private writePatch(texel: Node<'vec2'>, index: Node<'uint'>): void {
    const level = texel.y.add(0.5).div(this.size.y).floor().toConst();
    const corner = texel.sub(vec2(0, level.mul(this.size.y))).toConst();
    const read = (x: number, y: number): Node<'float'> =>
      this.heights.readOnly.element(this.getTexelIndex(level, corner.add(vec2(x, y)))).toConst();
    const [a, b, c, d] = [read(0, 0), read(1, 0), read(0, 1), read(1, 1)];
    this.patches.node.element(index).assign(vec4(a, b.sub(a), c.sub(a), d.sub(c).sub(b.sub(a))));
  }

  /** One step of the à trous transform: writes a texel of `level` + 1 from nine of `level`. */
  private blurTexel(level: number, texel: Node<'vec2'>): void {
    const stride = this.blurStride.mul(2 ** level);
    const getElement = (offsetLevel: number, position: Node<'vec2'>): Node<'float'> =>
      this.heights.node.element(this.getTexelIndex(float(level + offsetLevel), position));
    const filter = (read: (offset: number) => Node<'float'>): Node<'float'> =>
      vec3(read(-1), read(0), read(1)).dot(vec3(0.25, 0.5, 0.25));
    const blurred = filter((y) => filter((x) => getElement(0, vec2(x, y).mul(stride).add(texel))));
    getElement(1, texel).assign(blurred);
  }
}
