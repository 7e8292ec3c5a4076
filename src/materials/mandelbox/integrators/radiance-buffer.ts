import { If, mix, vec3, vec4 } from 'three/tsl';
import type { Node, WebGPURenderer } from 'three/webgpu';
import type { Rect } from '../../../math/geometry.ts';
import { GpuBuffer } from '../../gpu/buffer.ts';
import { isNonFinite } from '../../tsl/bits.ts';
import { GuideBuffer } from './guides.ts';
import { computeMean, selectValue } from './sampling.ts';

/** Leaves room in f32 for the sums and products of samples. */
const MAX_RADIANCE = 1e15;

/** Whether the samples of `region` leave little memory for scratch buffers. */
export const isLargeRegion = ({ width, height }: Rect): boolean => width * height > 6e6;

/** Replaces a sample that has a NaN or an infinity with black. */
export function sanitiseRadiance(radiance: Node<'vec3'>): Node<'vec3'> {
  return selectValue<Node<'vec3'>>(isNonFinite(computeMean(radiance)), vec3(0), radiance.clamp(0, MAX_RADIANCE));
}

/** The running means of a region's path-traced samples, top row first. */
export class RadianceBuffer {
  /** Per pixel: the radiance, and the mean over the channels of the direct light that the first hit reflects. */
  readonly means: GpuBuffer<'vec4'>;
  readonly guides: GuideBuffer;
  region: Rect = { x: 0, y: 0, width: 1, height: 1 };

  constructor(gpuRenderer: WebGPURenderer) {
    this.means = new GpuBuffer(gpuRenderer, 'vec4');
    this.guides = new GuideBuffer(gpuRenderer);
  }

  /** `means` gets room for `planeCount` values per pixel. */
  resize(region: Rect, planeCount = 1): void {
    const pixelCount = region.width * region.height;
    this.region = region;
    this.means.resize(pixelCount * planeCount);
    this.guides.resize(pixelCount);
  }

  /** Exchanges the underlying buffers with `other`, so that the kernels write to those. */
  swap(other: RadianceBuffer): void {
    this.means.swap(other.means);
    this.guides.swap(other.guides);
  }

  /** Adds `sample` to the mean of the previous `sampleCount` samples of pixel `index`. */
  addSample(index: Node<'uint'>, sampleCount: Node<'float'>, sample: Node<'vec4'>): void {
    const means = this.means.node.element(index);
    If(sampleCount.equal(0), () => void means.assign(sample)).Else(() => {
      means.assign(mix(means, sample, sampleCount.add(1).reciprocal()));
    });
  }

  /** Adds the radiance of a path to the sample that its camera ray began. */
  finishSample(
    path: { pixelIndex: Node<'uint'>; radiance: Node<'vec3'>; directLight: Node<'float'> },
    sampleCount: Node<'float'>,
  ): void {
    const radiance = sanitiseRadiance(path.radiance);
    const directLight = sanitiseRadiance(vec3(path.directLight)).x;
    this.means.node.element(path.pixelIndex).addAssign(vec4(radiance, directLight).div(sampleCount.add(1)));
  }

  dispose(): void {
    this.means.dispose();
    this.guides.dispose();
  }
}
