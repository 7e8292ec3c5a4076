// A kernel-predicting denoiser: a small network chooses each pixel's filter weights, and how its guides modulate the
// result. It works on one chunk at a time, so its scratch memory does not depend on the image's size.
import { range } from 'es-toolkit';
import { float, If, vec2, mix, uniform, vec4 } from 'three/tsl';
import type { ComputeNode, Node, WebGPURenderer } from 'three/webgpu';
import type { Rect } from '../../../../math/geometry.ts';
import { GpuBuffer } from '../../../gpu/buffer.ts';
import { createPixelKernel, type PixelKernel } from '../../../gpu/kernel.ts';
import { ResourceStack } from '../../../gpu/resource-stack.ts';
import { packHalfVector, unpackHalfVector } from '../../../tsl/packed-vectors.ts';
import { mixGuides } from '../../integrators/guides.ts';
import type { RadianceBuffer } from '../../integrators/radiance-buffer.ts';
import { FeatureMap, PixelGrid } from './feature-map.ts';
import {
  COMPONENT_COUNT,
  computeFeatures,
  computeSignals,
  extendToAllPaths,
  SIGNAL_PLANE_COUNT,
  type PixelInputs,
  type RayCounts,
} from './features.ts';
import { FIT_RADIUS, GuideRays, type LightPrediction } from './guide-rays.ts';
import { Network, NETWORK_RADIUS } from './network.ts';
import { composeRadiance, FILTER_LEVEL_COUNT, FILTER_RADIUS, filterSignals } from './reconstruction.ts';

/** A denoised pixel depends on the pixels up to this far away. */
export const DENOISER_RADIUS = FIT_RADIUS + NETWORK_RADIUS + FILTER_RADIUS;
/** The network was trained on up to this many samples. With more, its correction fades, so the image converges. */
export const MAX_TRAINED_SAMPLES = 256;

export interface DenoiserChunk extends RayCounts {
  /** The pixels to denoise. */
  target: Rect;
  /** `target` and the source's pixels within `DENOISER_RADIUS` of it. */
  input: Rect;
  isTransparent: boolean;
  hasLightShafts: boolean;
}

export class Denoiser {
  /** Their region must include a chunk's `input`, if it has more camera rays than paths. */
  readonly guideRays: GuideRays;
  private readonly resources = new ResourceStack();
  /** Per pixel of the source: its colour, as half floats. */
  private readonly output: GpuBuffer<'uvec2'>;
  private readonly network: Network;
  private readonly signals: FeatureMap;
  private readonly grids = {
    source: new PixelGrid(),
    input: new PixelGrid(),
    target: new PixelGrid(),
  };
  private readonly counts = { pathCount: uniform(0), cameraRayCount: uniform(0) };
  private readonly isTransparent = uniform(false);
  private readonly hasLightShafts = uniform(false);
  private readonly filterLevel = uniform(0, 'uint');
  private readonly kernels: Record<'prepare' | 'filter' | 'compose', PixelKernel>;
  private readonly source: RadianceBuffer;

  constructor(gpuRenderer: WebGPURenderer, source: RadianceBuffer) {
    const { resources, grids } = this;
    this.source = source;
    this.guideRays = resources.add(new GuideRays(gpuRenderer));
    this.output = resources.add(new GpuBuffer(gpuRenderer, 'uvec2'));
    this.network = resources.add(new Network(gpuRenderer, grids.input));
    this.signals = resources.add(new FeatureMap(gpuRenderer, SIGNAL_PLANE_COUNT));
    const reconstruction = {
      grid: grids.input,
      signals: this.signals.input,
      outputs: this.network.activations.input,
      isTransparent: this.isTransparent,
    };
    const createGridKernel = (
      name: string,
      grid: PixelGrid,
      body: (position: Node<'vec2'>, index: Node<'uint'>) => void,
    ): PixelKernel =>
      resources.add(createPixelKernel(name, (pixel, index) => body(vec2(pixel).add(grid.origin).toConst(), index)));
    this.kernels = {
      prepare: createGridKernel('prepareFeatures', grids.input, (position, index) =>
        this.preparePixel(position, index),
      ),
      filter: createGridKernel('filterSignals', grids.input, (position, index) =>
        this.signals.output.store(index, filterSignals(reconstruction, position, this.filterLevel)),
      ),
      compose: createGridKernel('composeRadiance', grids.target, (position) => {
        const inputs = this.loadInputs(position);
        this.storePixel(
          position,
          inputs,
          composeRadiance(reconstruction, grids.input.getIndex(position), inputs.guides),
        );
      }),
    };
  }

  /** Yields the passes that denoise `chunk`. Each must be submitted before the next is requested. */
  *generatePasses({ target, input, isTransparent, hasLightShafts, ...counts }: DenoiserChunk): Generator<ComputeNode> {
    const { grids, kernels, network, signals } = this;
    const { region } = this.source;
    grids.source.set(region);
    grids.input.set(input);
    grids.target.set(target);
    this.counts.pathCount.value = counts.pathCount;
    this.counts.cameraRayCount.value = counts.cameraRayCount;
    this.isTransparent.value = isTransparent;
    this.hasLightShafts.value = hasLightShafts;
    this.output.resize(region.width * region.height);
    for (const map of [signals, network.activations]) map.reserve(input.width * input.height);
    yield kernels.prepare.withDispatchSize(input);
    for (const map of [signals, network.activations]) map.swap();
    yield* network.generatePasses(input);
    for (let level = 0; level < FILTER_LEVEL_COUNT; level++) {
      this.filterLevel.value = level;
      yield kernels.filter.withDispatchSize(input);
      signals.swap();
    }
    yield kernels.compose.withDispatchSize(target);
  }

  /** Emits a read of the denoised pixel `index` of the source. */
  loadRadiance(index: Node<'uint'>): Node<'vec3'> {
    return unpackHalfVector(this.output.readOnly.element(index).toConst()).xyz;
  }

  /** Reads red, green, blue and an unused channel for each pixel of the source. */
  async read(): Promise<Float16Array> {
    return new Float16Array(await this.output.read());
  }

  dispose(): void {
    this.resources.dispose();
  }

  private loadInputs(position: Node<'vec2'>): PixelInputs {
    const index = this.grids.source.getIndex(position);
    const pathGuides = this.source.guides.load(index);
    const { target, grid } = this.guideRays;
    const extraGuides = target.guides.load(grid.getIndex(position));
    const { pathCount, cameraRayCount } = this.counts;
    const extraWeight = cameraRayCount.sub(pathCount).div(cameraRayCount).toConst();
    return {
      means: this.source.means.readOnly.element(index).toConst(),
      pathGuides,
      guides: mixGuides(pathGuides, extraGuides, extraWeight),
    };
  }

  private preparePixel(position: Node<'vec2'>, index: Node<'uint'>): void {
    const inputs = this.loadInputs(position);
    const neighbourDepth = [vec2(-1, 0), vec2(1, 0), vec2(0, -1), vec2(0, 1)]
      .map((offset) => this.loadInputs(position.add(offset).toConst()).guides.normalAndDepth.w)
      .reduce<Node<'float'>>((sum, depth) => sum.add(depth.div(4)), float(0));
    const prediction = this.predictLight(position);
    this.network.activations.output.store(index, computeFeatures(inputs, prediction, neighbourDepth, this.counts));
    this.signals.output.store(index, computeSignals(inputs, prediction));
  }

  /** Without guide rays, the prediction is 0. */
  private predictLight(position: Node<'vec2'>): LightPrediction {
    const { pathCount, cameraRayCount } = this.counts;
    const createGuides = (): Node<'vec4'>[] => range(COMPONENT_COUNT).map(() => vec4(0).toVar());
    const prediction = { rays: createGuides(), paths: createGuides() };
    If(cameraRayCount.greaterThan(pathCount), () => {
      const values = this.guideRays.predictLight(position);
      for (const name of ['rays', 'paths'] as const)
        for (const [component, guide] of prediction[name].entries()) guide.assign(values[name][component]!);
    });
    return extendToAllPaths(prediction, pathCount);
  }

  private storePixel(position: Node<'vec2'>, inputs: PixelInputs, denoised: Node<'vec3'>): void {
    const { means, pathGuides, guides } = inputs;
    const radiance = mix(means.xyz, denoised, float(MAX_TRAINED_SAMPLES).div(this.counts.pathCount).min(1)).toVar();
    // The background has no noise, unless the fog scatters light in front of it.
    If(guides.emissionAndCoverage.w.equal(0).and(this.hasLightShafts.not()), () => void radiance.assign(means.xyz));
    // The image's alpha is the coverage of the paths, so the colour must be premultiplied by that.
    If(this.isTransparent, () => {
      radiance.mulAssign(pathGuides.emissionAndCoverage.w.div(guides.emissionAndCoverage.w.max(1e-6)));
    });
    this.output.node.element(this.grids.source.getIndex(position)).assign(packHalfVector(vec4(radiance, 0)));
  }
}
