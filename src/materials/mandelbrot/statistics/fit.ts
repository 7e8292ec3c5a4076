import { float, If, localId, Loop, vec2, vec4 } from 'three/tsl';
import type { ComputeNode, Node, WebGPURenderer } from 'three/webgpu';
import { PROBE, PROBE_COUNT } from '../../../perturbation/probe.ts';
import { GpuBuffer } from '../../gpu/buffer.ts';
import { createKernel, createPixelKernel, type PixelKernel } from '../../gpu/kernel.ts';
import { ResourceStack } from '../../gpu/resource-stack.ts';
import { createWorkgroupReduce } from '../../tsl/workgroup-array.ts';
import { computeProbeWeight } from '../colouring/auto-range.ts';
import { PixelStatus, unpackResult } from '../result.ts';

/** The fit does not amplify a view whose statistic is constant to within rounding errors. */
const MIN_DEVIATION = 1e-4;

/** The samples that a statistic is fitted to: `samplesPerCell` in each cell of the probe's grid. */
export interface FitSamples {
  samplesPerCell: number;
  /** Returns a sample's packed result, and its statistic. */
  load(cell: Node<'uvec2'>, sampleIndex: Node<'int'>): { result: Node<'uvec4'>; value: Node<'float'> };
}

/** Computes the weighted mean and standard deviation of a statistic over the frame. */
export class StatisticFit {
  private readonly resources = new ResourceStack();
  private readonly frameHeight: Node<'float'>;
  /** By cell: the total weight, the mean, and the weighted sum of squared differences from that mean. */
  private readonly cells: GpuBuffer<'vec4'>;
  private readonly moments: GpuBuffer<'vec2'>;
  private readonly cellPass: PixelKernel;
  private readonly reducePass: ComputeNode;

  constructor(gpuRenderer: WebGPURenderer, samples: FitSamples, frameHeight: Node<'float'>) {
    this.frameHeight = frameHeight;
    this.cells = this.resources.add(new GpuBuffer(gpuRenderer, 'vec4', PROBE_COUNT));
    this.moments = this.resources.add(new GpuBuffer(gpuRenderer, 'vec2'));
    this.cellPass = this.resources.add(
      createPixelKernel('fitStatisticCells', (cell, index) => this.summariseCell(samples, cell, index)),
    );
    this.reducePass = this.resources.add(createKernel('fitStatistic', [PROBE.width], () => this.reduceCells()));
    this.reducePass.dispatchSize = [1, 1, 1];
  }

  get passes(): ComputeNode[] {
    return [this.cellPass.withDispatchSize(PROBE), this.reducePass];
  }

  dispose(): void {
    this.resources.dispose();
  }

  // The remaining methods emit shader code.

  getMoments(): { mean: Node<'float'>; deviation: Node<'float'> } {
    const { x: mean, y: deviation } = this.moments.readOnly.element(0).toVar();
    return { mean, deviation };
  }

  /** Welford's algorithm, with weights. */
  private summariseCell({ samplesPerCell, load }: FitSamples, cell: Node<'uvec2'>, index: Node<'uint'>): void {
    const [totalWeight, mean, squareSum] = [float(0).toVar(), float(0).toVar(), float(0).toVar()];
    Loop(samplesPerCell, ({ i: sampleIndex }) => {
      const { result: packed, value } = load(cell, sampleIndex);
      const result = unpackResult(packed.toVar());
      If(result.status.equal(PixelStatus.escaped), () => {
        const weight = computeProbeWeight(result, this.frameHeight).toVar();
        const difference = value.sub(mean).toVar();
        const fraction = weight.div(totalWeight.add(weight)).toVar();
        mean.addAssign(difference.mul(fraction));
        squareSum.addAssign(difference.pow2().mul(totalWeight).mul(fraction));
        totalWeight.addAssign(weight);
      });
    });
    this.cells.node.element(index).assign(vec4(totalWeight, mean, squareSum, 0));
  }

  /** One workgroup, with one column of cells per thread. */
  private reduceCells(): void {
    const reduce = createWorkgroupReduce(PROBE.width);
    const divideByWeight = (getTerm: (cell: Node<'vec4'>) => Node<'float'>): Node<'float'> => {
      const sums = vec2(0, 1e-20).toVar();
      Loop(PROBE.height, ({ i: row }) => {
        const cell = this.cells.readOnly.element(row.toUint().mul(PROBE.width).add(localId.x)).toVar();
        sums.addAssign(vec2(getTerm(cell), cell.x));
      });
      reduce('vec2', sums, (a, b) => a.add(b));
      return sums.x.div(sums.y).toVar();
    };
    const mean = divideByWeight((cell) => cell.x.mul(cell.y));
    const variance = divideByWeight((cell) => cell.y.sub(mean).pow2().mul(cell.x).add(cell.z));
    If(
      localId.x.equal(0),
      () => void this.moments.node.element(0).assign(vec2(mean, variance.sqrt().max(MIN_DEVIATION))),
    );
  }
}
