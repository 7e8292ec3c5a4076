import { atomicOr, bool, If, uint, uniform, uvec3, vec3 } from 'three/tsl';
import type { WebGPURenderer } from 'three/webgpu';
import { WORD_BITS, type Grid } from '../../../mesh/grid.ts';
import { GpuBuffer } from '../../gpu/buffer.ts';
import { ResourceStack } from '../../gpu/resource-stack.ts';
import { GridUniforms, isBitSet } from './grid-uniforms.ts';
import { createRangeKernel, type RangeKernel } from './range-kernel.ts';
import type { Solid } from './solid.ts';

/** The side of a block, in samples. */
export const BLOCK_SIZE = 4;

/** Sets one bit for each sample of a slab that is within a margin of the solid. */
export class OccupancyPass {
  readonly kernel: RangeKernel;
  readonly bits: GpuBuffer<'uint'>;
  private readonly resources = new ResourceStack();
  private readonly grid = new GridUniforms();
  private readonly margin = uniform(0);
  private readonly blockBits: GpuBuffer<'uint'>;
  private readonly blockGrid = new GridUniforms();
  private readonly usesBlocks = uniform(0);

  constructor(gpuRenderer: WebGPURenderer, solid: Solid) {
    this.bits = this.resources.add(new GpuBuffer(gpuRenderer, 'uint'));
    this.blockBits = this.resources.add(new GpuBuffer(gpuRenderer, 'uint'));
    this.bits.node.toAtomic();
    this.kernel = this.resources.add(
      createRangeKernel('meshOccupancy', (index) => {
        const coordinates = this.grid.getCoordinates(index);
        const isNearSolid = bool(true).toVar();
        If(this.usesBlocks.notEqual(0), () => {
          const block = this.blockGrid.getIndexOffset(coordinates.div(uvec3(BLOCK_SIZE)).toConst());
          isNearSolid.assign(isBitSet(this.blockBits.readOnly.element(block.div(WORD_BITS)), block.mod(WORD_BITS)));
        });
        If(isNearSolid, () => {
          const distance = solid.sampleDistance(this.grid.getPosition(vec3(coordinates)), this.margin);
          If(distance.lessThan(this.margin), () => {
            atomicOr(this.bits.node.element(index.div(WORD_BITS)), uint(1).shiftLeft(index.mod(WORD_BITS)));
          });
        });
      }),
    );
  }

  /** From now on, skips the samples of each block whose bit is clear. Without `blocks`, skips none. */
  setBlocks(blocks?: { grid: Grid; bits: Uint32Array }): void {
    this.usesBlocks.value = Number(blocks !== undefined);
    if (!blocks) return;
    this.blockGrid.set(blocks.grid);
    this.blockBits.extend(blocks.bits, 0);
  }

  startSlab(grid: Grid, firstLayer: number, layerCount: number, margin: number): void {
    this.grid.set(grid, firstLayer);
    this.margin.value = margin;
    this.bits.extend(new Uint32Array(layerCount * grid.layerWords), 0);
  }

  dispose(): void {
    this.resources.dispose();
  }
}
