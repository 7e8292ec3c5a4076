import { bool, If, Loop, uint, uvec2, uvec4, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { GpuBuffer } from '../gpu/buffer.ts';
import { createPixelKernel, type PixelKernel } from '../gpu/kernel.ts';
import type { Framebuffer } from '../gpu/framebuffer.ts';
import { ResourceStack } from '../gpu/resource-stack.ts';
import type { SampleGrid } from './sample-grid.ts';
import type { WorkQueue } from './iterate/work-queue.ts';
import type { ColouringPipeline } from './colouring/colouring.ts';
import type { StatisticLayer } from './statistics/layer.ts';
import { PixelStatus, CONVERGED_FLAG, unpackResult, type IterationResult } from './result.ts';

export interface ColourBindings {
  colouring: ColouringPipeline;
  framebuffer: Framebuffer;
  grid: SampleGrid;
  workQueue: WorkQueue;
  results: GpuBuffer<'uvec4'>;
  /** The iteration results of the supersample in progress. */
  sample: GpuBuffer<'uvec4'>;
  /** Present for views that have an orbit statistic. Its buffers correspond to `results` and `sample`. */
  statistic?: { layer: StatisticLayer; values: GpuBuffer<'vec4'>; sampleValues: GpuBuffer<'vec4'> };
}

/** Each pass has one thread per pixel of the tile. */
export interface ColourPasses {
  /** Colours the results at the pixel centres, and overwrites the framebuffer. */
  colour: PixelKernel;
  /** Sets `CONVERGED_FLAG` on the pixels that supersampling would not change. */
  markConverged: PixelKernel;
  /** Enqueues the unconverged pixels. */
  queueSample: PixelKernel;
  addSample: PixelKernel;
  dispose(): void;
}

/** In pixels. Within this distance of the set, a filament can fall between pixel centres. */
const FILAMENT_DISTANCE = 3;

/** Below this Laplacian of √colour the image is locally linear, so the centre sample equals the pixel's mean. */
const LAPLACIAN_THRESHOLD = 2 / 255;

export function createColourPasses({
  colouring,
  framebuffer,
  grid,
  workQueue,
  results,
  sample,
  statistic,
}: ColourBindings): ColourPasses {
  const loadResult = (buffer: GpuBuffer<'uvec4'>, index: Node<'uint'>): IterationResult =>
    unpackResult(buffer.readOnly.element(index).toVar());
  const ifUnconverged = (pixel: Node<'uvec2'>, body: (index: Node<'uint'>) => void): void => {
    const index = grid.getPixelIndex(pixel).toVar();
    If(sample.readOnly.element(index).y.notEqual(CONVERGED_FLAG), () => body(index));
  };

  /** The statistic's slope comes from the pixel centres. A cell of the apron lacks neighbours, and has no slope. */
  function computeColour(index: Node<'uint'>, source: 'centre' | 'sample' | 'neighbour'): Node<'vec3'> {
    const result = loadResult(source === 'sample' ? sample : results, index);
    if (!statistic) return colouring.computeColour(result);
    const value = (source === 'sample' ? statistic.sampleValues : statistic.values).readOnly.element(index);
    const loadNeighbour = (right: number, up: number): Node<'vec4'> =>
      statistic.values.readOnly.element(index.toInt().add(right).sub(grid.size.x.toInt().mul(up)));
    const { distance } = result;
    return colouring.computeColour(
      result,
      statistic.layer.createShading({
        value,
        distance,
        loadNeighbour: source === 'neighbour' ? undefined : loadNeighbour,
      }),
    );
  }

  function needsSamples(pixel: Node<'uvec2'>): Node<'bool'> {
    const isNearSet = bool(false).toVar();
    const laplacian = vec3(0).toVar();
    // The four neighbours are the odd indices of the 3 × 3 block, and the pixel itself is index 4.
    Loop(5, ({ i }) => {
      const isCentre = i.equal(4);
      const blockIndex = isCentre.select(uint(4), i.toUint().mul(2).add(1)).toVar();
      const index = grid.getCellIndex(pixel.add(uvec2(blockIndex.mod(3), blockIndex.div(3)))).toVar();
      const result = loadResult(results, index);
      If(
        result.status.equal(PixelStatus.escaped).and(result.distance.lessThan(FILAMENT_DISTANCE)),
        () => void isNearSet.assign(true),
      );
      laplacian.addAssign(computeColour(index, 'neighbour').max(0).sqrt().mul(isCentre.select(-4, 1)));
    });
    const { x, y, z } = laplacian.abs().toVar();
    return isNearSet.or(x.max(y).max(z).greaterThan(LAPLACIAN_THRESHOLD));
  }

  const resources = new ResourceStack();
  return {
    colour: resources.add(
      createPixelKernel('colour', (pixel, index) => {
        framebuffer.addSample(index, computeColour(grid.getPixelIndex(pixel).toVar(), 'centre'), bool(true));
      }),
    ),
    markConverged: resources.add(
      createPixelKernel('markConverged', (pixel) => {
        const flags = needsSamples(pixel).select(uint(PixelStatus.pending), uint(CONVERGED_FLAG)).toVar();
        sample.node.element(grid.getPixelIndex(pixel)).assign(uvec4(uint(0), flags, uint(0), uint(0)));
      }),
    ),
    queueSample: resources.add(
      createPixelKernel('queueSample', (pixel) => ifUnconverged(pixel, (index) => workQueue.enqueue(index)), [8, 8]),
    ),
    addSample: resources.add(
      createPixelKernel('addSample', (pixel, framebufferIndex) =>
        ifUnconverged(pixel, (index) =>
          framebuffer.addSample(framebufferIndex, computeColour(index, 'sample'), bool(false)),
        ),
      ),
    ),
    dispose: () => resources.dispose(),
  };
}
