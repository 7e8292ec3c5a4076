// The convolutional network of scripts/denoiser/network.py, which also writes weights.json.
import { range, sum } from 'es-toolkit';
import { float, If, vec2, uint, uniform } from 'three/tsl';
import type { ComputeNode, Node, WebGPURenderer } from 'three/webgpu';
import type { Size } from '../../../../math/geometry.ts';
import { MAX_HALF } from '../../../../math/scalars.ts';
import { GpuBuffer } from '../../../gpu/buffer.ts';
import { createPixelKernel, type PixelKernel } from '../../../gpu/kernel.ts';
import { repeat } from '../../../tsl/loops.ts';
import { FeatureMap, type PixelGrid } from './feature-map.ts';
import { FEATURE_PLANE_COUNT } from './features.ts';
import { OUTPUT_PLANE_COUNT } from './reconstruction.ts';
import model from './weights.json' with { type: 'json' };

/** A thread computes this many output planes for this many rows, so that each value that it loads has several uses. */
const BLOCK = { planeCount: 4, rowCount: 4 };

const HIDDEN_PLANE_COUNT = model.channelCount / 4;

/** A layer of dilation 0 is a linear 1 × 1 convolution. Any other adds a 3 × 3 convolution of its rectified input. */
const LAYERS = [
  { dilation: 0, inputPlaneCount: FEATURE_PLANE_COUNT, outputPlaneCount: HIDDEN_PLANE_COUNT },
  ...model.dilations.map((dilation) => ({
    dilation,
    inputPlaneCount: HIDDEN_PLANE_COUNT,
    outputPlaneCount: HIDDEN_PLANE_COUNT,
  })),
  { dilation: 0, inputPlaneCount: HIDDEN_PLANE_COUNT, outputPlaneCount: OUTPUT_PLANE_COUNT },
];

/** An output depends on the features up to this many pixels away. */
export const NETWORK_RADIUS = sum(model.dilations);

export class Network {
  /** The features before the first layer, and the outputs after the last. */
  readonly activations: FeatureMap;
  /** Per layer: the biases, and then the weights by tap, input channel and output channel. */
  private readonly weights: GpuBuffer<'vec4'>;
  private readonly layer = {
    firstWeight: uniform(0, 'uint'),
    dilation: uniform(0),
    inputPlaneCount: uniform(0, 'uint'),
    outputPlaneCount: uniform(0, 'uint'),
  };
  private readonly kernel: PixelKernel;
  private readonly grid: PixelGrid;

  constructor(gpuRenderer: WebGPURenderer, grid: PixelGrid) {
    const weights = new Float32Array(new Float16Array(Uint8Array.fromBase64(model.weights).buffer));
    this.grid = grid;
    this.weights = new GpuBuffer(gpuRenderer, 'vec4', weights.length / 4);
    this.weights.write(weights);
    this.activations = new FeatureMap(gpuRenderer, Math.max(HIDDEN_PLANE_COUNT, OUTPUT_PLANE_COUNT));
    this.kernel = createPixelKernel('convolveLayer', (thread) => this.convolveBlock(thread), [64, 1]);
  }

  /** Yields the pass of each layer, which must be submitted before the next is requested. */
  *generatePasses({ width, height }: Size): Generator<ComputeNode> {
    const { layer } = this;
    let firstWeight = 0;
    for (const { dilation, inputPlaneCount, outputPlaneCount } of LAYERS) {
      layer.firstWeight.value = firstWeight;
      layer.dilation.value = dilation;
      layer.inputPlaneCount.value = inputPlaneCount;
      layer.outputPlaneCount.value = outputPlaneCount;
      const blocksPerColumn = Math.ceil(height / BLOCK.rowCount) * (outputPlaneCount / BLOCK.planeCount);
      yield this.kernel.withDispatchSize({ width, height: blocksPerColumn });
      this.activations.swap();
      firstWeight += outputPlaneCount * (1 + (dilation ? 9 : 1) * 4 * inputPlaneCount);
    }
  }

  dispose(): void {
    for (const resource of [this.kernel, this.weights, this.activations]) resource.dispose();
  }

  /** `thread.x` is the column. `thread.y` counts the blocks of that column, by rows and then by planes. */
  private convolveBlock(thread: Node<'uvec2'>): void {
    const { grid, activations } = this;
    const { firstWeight, dilation, inputPlaneCount, outputPlaneCount } = this.layer;
    const blocksPerPixel = outputPlaneCount.div(BLOCK.planeCount).toConst();
    const firstPlane = thread.y.mod(blocksPerPixel).mul(BLOCK.planeCount).toConst();
    const corner = vec2(thread.x, thread.y.div(blocksPerPixel).mul(BLOCK.rowCount)).add(grid.origin).toConst();
    const weightIndex = firstWeight.add(firstPlane).toVar();
    const loadNextWeights = (): Node<'vec4'>[] => {
      const weights = range(BLOCK.planeCount).map((plane) =>
        this.weights.readOnly.element(weightIndex.add(plane)).toConst(),
      );
      weightIndex.addAssign(outputPlaneCount);
      return weights;
    };
    const biases = loadNextWeights();
    const rows = range(BLOCK.rowCount).map((row) => ({
      position: corner.add(vec2(0, row)).toConst(),
      sums: biases.map((bias) => bias.toVar()),
    }));
    const radius = dilation.sign().toConst();
    const side = radius.toUint().mul(2).add(1).toConst();
    const minInput = radius.sub(1).mul(MAX_HALF).toConst();
    const tapIndex = uint(0).toVar();
    repeat(side.mul(side).toFloat(), () => {
      const offset = vec2(tapIndex.mod(side), tapIndex.div(side)).sub(radius).mul(dilation).toConst();
      const taps = rows.map(({ position }) => {
        const tap = position.add(offset).toConst();
        // The limits rectify the input, and make it 0 outside the grid.
        const mask = float(grid.containsPosition(tap));
        return { index: grid.getIndex(tap), limits: vec2(minInput, MAX_HALF).mul(mask).toConst() };
      });
      const inputPlane = uint(0).toVar();
      repeat(inputPlaneCount.toFloat(), () => {
        const inputs = taps.map(({ index, limits }) =>
          activations.input.load(index, inputPlane).clamp(limits.x, limits.y).toConst(),
        );
        for (const channel of ['x', 'y', 'z', 'w'] as const) {
          const weights = loadNextWeights();
          for (const [row, { sums }] of rows.entries())
            for (const [plane, planeSum] of sums.entries())
              planeSum.addAssign(weights[plane]!.mul(inputs[row]![channel]));
        }
        inputPlane.addAssign(1);
      });
      tapIndex.addAssign(1);
    });
    for (const { position, sums } of rows) {
      If(grid.containsPosition(position), () => {
        const index = grid.getIndex(position);
        If(radius.equal(1), () => {
          for (const [plane, planeSum] of sums.entries())
            planeSum.addAssign(activations.input.load(index, firstPlane.add(plane)));
        });
        activations.output.store(index, sums, firstPlane);
      });
    }
  }
}
