// The denoiser's guides: what a camera ray reveals without secondary rays. A pixel stores their means in 32 bytes.
import { uvec4 } from 'three/tsl';
import type { Node, WebGPURenderer } from 'three/webgpu';
import { GpuBuffer } from '../../gpu/buffer.ts';
import { packHalfVector, packUnormVector, unpackHalfVector, unpackUnormVector } from '../../tsl/packed-vectors.ts';

/** Each guide has a vector and a scalar. */
export interface Guides {
  /** The albedo, and the distance estimate near the surface relative to that above a plane. Both are 1 for a miss. */
  albedoAndVisibility: Node<'vec4'>;
  /** The normal, and log₂ of the depth over the typical depth, divided by `MAX_LOG_DEPTH`. Both are 0 for a miss. */
  normalAndDepth: Node<'vec4'>;
  /** The radiance of the background, the emission and the fog's haze, and 1 for a hit. */
  emissionAndCoverage: Node<'vec4'>;
  /** The radiance that the hit would reflect if nothing occluded it, and the mean of the light sample's part. */
  unoccluded: Node<'vec4'>;
}

export const MAX_LOG_DEPTH = 4;

/** Interpolates linearly. A `weight` of 0 or 1 returns one of the guides exactly. */
export function mixGuides(first: Guides, second: Guides, weight: Node<'float'>): Guides {
  const mixGuide = (name: keyof Guides): Node<'vec4'> =>
    first[name].mul(weight.oneMinus()).add(second[name].mul(weight)).toConst();
  return {
    albedoAndVisibility: mixGuide('albedoAndVisibility'),
    normalAndDepth: mixGuide('normalAndDepth'),
    emissionAndCoverage: mixGuide('emissionAndCoverage'),
    unoccluded: mixGuide('unoccluded'),
  };
}

/** The running means of each pixel's guides. One buffer for both parts would exceed the binding limit at 4K. */
export class GuideBuffer {
  /** `albedoAndVisibility` and `normalAndDepth`, in 16-bit fixed point. */
  readonly surface: GpuBuffer<'uvec4'>;
  /** `emissionAndCoverage` and `unoccluded`, as half floats. */
  readonly lighting: GpuBuffer<'uvec4'>;

  constructor(gpuRenderer: WebGPURenderer) {
    this.surface = new GpuBuffer(gpuRenderer, 'uvec4');
    this.lighting = new GpuBuffer(gpuRenderer, 'uvec4');
  }

  resize(pixelCount: number): void {
    this.surface.resize(pixelCount);
    this.lighting.resize(pixelCount);
  }

  swap(other: GuideBuffer): void {
    this.surface.swap(other.surface);
    this.lighting.swap(other.lighting);
  }

  /** Adds `guides` to the mean of the previous `rayCount` rays of pixel `index`. */
  addRay(index: Node<'uint'>, rayCount: Node<'float'>, guides: Guides): void {
    const { albedoAndVisibility, normalAndDepth, emissionAndCoverage, unoccluded } = mixGuides(
      this.load(index, 'node'),
      guides,
      rayCount.add(1).reciprocal().toConst(),
    );
    const unsignedNormal = normalAndDepth.mul(0.5).add(0.5);
    this.surface.node
      .element(index)
      .assign(uvec4(packUnormVector(albedoAndVisibility), packUnormVector(unsignedNormal)));
    this.lighting.node.element(index).assign(uvec4(packHalfVector(emissionAndCoverage), packHalfVector(unoccluded)));
  }

  load(index: Node<'uint'>, binding: 'node' | 'readOnly' = 'readOnly'): Guides {
    const surface = this.surface[binding].element(index).toConst();
    const lighting = this.lighting[binding].element(index).toConst();
    return {
      albedoAndVisibility: unpackUnormVector(surface.xy),
      normalAndDepth: unpackUnormVector(surface.zw).mul(2).sub(1).toConst(),
      emissionAndCoverage: unpackHalfVector(lighting.xy),
      unoccluded: unpackHalfVector(lighting.zw),
    };
  }

  dispose(): void {
    this.surface.dispose();
    this.lighting.dispose();
  }
}
