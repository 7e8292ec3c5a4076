// Marching cubes on occupancy bits, with one thread per word. A sample owns the cell and the three edges that start at
// it, and an edge has a vertex if its ends differ. A word's vertices are ordered by axis, then by bit. The outer
// samples of a grid are empty, so a neighbour's index may run into the next row or layer.
import { range } from 'es-toolkit';
import { triTable } from 'three/addons/objects/MarchingCubes.js';
import { countOneBits, countTrailingZeros, uint, uniform, uvec3 } from 'three/tsl';
import type { Node, WebGPURenderer } from 'three/webgpu';
import { WORD_BITS } from '../../../mesh/grid.ts';
import { GpuBuffer } from '../../gpu/buffer.ts';
import { ResourceStack } from '../../gpu/resource-stack.ts';
import { repeatNamed, repeatWhile } from '../../tsl/loops.ts';
import type { GridUniforms } from './grid-uniforms.ts';
import { createRangeKernel, type RangeKernel } from './range-kernel.ts';

type Uint = Node<'uint'>;

/** In the order of `triTable`. Bits 0, 1 and 2 are the offsets in x, y and z. */
const CELL_CORNERS = [0, 1, 3, 2, 4, 5, 7, 6];
/** In the order of `triTable`: the corner at which each edge starts, plus 8 times its axis. */
const CELL_EDGES = [0, 9, 2, 8, 4, 13, 6, 12, 16, 17, 19, 18];
const CASE_LENGTH = 16;

/** Per case: the number of indices, then their `CELL_EDGES`. `triTable` has the opposite winding. */
const createCaseTable = (): Uint32Array =>
  Uint32Array.from(
    range(256).flatMap((cellCase) => {
      const start = CASE_LENGTH * cellCase;
      const row = Array.from((triTable as unknown as Int8Array).subarray(start, start + CASE_LENGTH));
      const edges = row.flatMap((edge) => CELL_EDGES[edge] ?? []).toReversed();
      return [edges.length, ...edges, ...row.slice(edges.length + 1).fill(0)];
    }),
  );

const countBits = (word: Uint): Uint => countOneBits(word) as unknown as Uint;
const getBitsBelow = (word: Uint, bit: Uint): Uint => word.bitAnd(uint(1).shiftLeft(bit).sub(1));

function forEachSetBit(word: Uint, body: (bit: Uint) => void): void {
  const remaining = word.toVar();
  repeatWhile(remaining.notEqual(0), () => {
    body((countTrailingZeros(remaining) as unknown as Uint).toConst());
    remaining.assign(remaining.bitAnd(remaining.sub(1)));
  });
}

export class TopologyPasses {
  /** The slab's occupancy, with the two layers that follow it. */
  readonly bits: GpuBuffer<'uint'>;
  /** Per word: the index in the slab of its first vertex, and of its first triangle. */
  readonly offsets: GpuBuffer<'uvec2'>;
  /** The result of the last kernel. */
  readonly output: GpuBuffer<'uint'>;
  /** Added to the indices that `triangleKernel` writes. */
  readonly firstVertex = uniform(0, 'uint');
  /** Writes each word's vertex count, plus its triangle count times 2¹⁶. */
  readonly countKernel: RangeKernel;
  /** Writes each vertex's sample index times 4, plus the axis of its edge. */
  readonly edgeKernel: RangeKernel;
  readonly triangleKernel: RangeKernel;
  private readonly resources = new ResourceStack();
  private readonly cases: GpuBuffer<'uint'>;
  private readonly grid: GridUniforms;

  constructor(gpuRenderer: WebGPURenderer, grid: GridUniforms) {
    const { resources } = this;
    this.grid = grid;
    this.bits = resources.add(new GpuBuffer(gpuRenderer, 'uint'));
    this.offsets = resources.add(new GpuBuffer(gpuRenderer, 'uvec2'));
    this.output = resources.add(new GpuBuffer(gpuRenderer, 'uint'));
    this.cases = resources.add(new GpuBuffer(gpuRenderer, 'uint'));
    this.cases.extend(createCaseTable(), 0);
    this.countKernel = resources.add(createRangeKernel('meshCount', (word) => this.writeCounts(word)));
    this.edgeKernel = resources.add(createRangeKernel('meshEdges', (word) => this.writeEdges(word)));
    this.triangleKernel = resources.add(createRangeKernel('meshTriangles', (word) => this.writeTriangles(word)));
  }

  dispose(): void {
    this.resources.dispose();
  }

  private writeCounts(word: Uint): void {
    const counts = this.getCrossings(word)
      .map(countBits)
      .reduce((sum, count) => sum.add(count))
      .toVar();
    this.forEachSurfaceCell(
      word,
      (_, row) => void counts.addAssign(this.cases.readOnly.element(row).div(3).shiftLeft(uint(16))),
    );
    this.output.node.element(word).assign(counts);
  }

  private writeEdges(word: Uint): void {
    this.getCrossings(word).forEach((crossings, axis) =>
      forEachSetBit(crossings, (bit) => {
        const sample = word.mul(WORD_BITS).add(bit).toConst();
        this.output.node.element(this.getVertexIndex(sample, uint(axis))).assign(sample.mul(4).add(axis));
      }),
    );
  }

  private writeTriangles(word: Uint): void {
    const position = this.offsets.readOnly.element(word).y.mul(3).toVar();
    this.forEachSurfaceCell(word, (bit, row) => {
      const entry = row.toVar();
      repeatNamed('cornerIndex', this.cases.readOnly.element(row).toConst(), () => {
        entry.addAssign(1);
        const edge = this.cases.readOnly.element(entry).toConst();
        const corner = uvec3(edge, edge.shiftRight(uint(1)), edge.shiftRight(uint(2)))
          .mod(uvec3(2))
          .toConst();
        const sample = word.mul(WORD_BITS).add(bit).add(this.grid.getIndexOffset(corner)).toConst();
        this.output.node.element(position).assign(this.getVertexIndex(sample, edge.div(8)).add(this.firstVertex));
        position.addAssign(1);
      });
    });
  }

  private getVertexIndex(sample: Uint, axis: Uint): Uint {
    const [word, bit] = [sample.div(WORD_BITS).toConst(), sample.mod(WORD_BITS).toConst()];
    return this.getCrossings(word).reduce((index, crossings, otherAxis) => {
      const ownAxisBits = axis.equal(otherAxis).select(getBitsBelow(crossings, bit), uint(0)).uniformFlow();
      return index.add(countBits(axis.greaterThan(otherAxis).select(crossings, ownAxisBits).uniformFlow()));
    }, this.offsets.readOnly.element(word).x);
  }

  /** Calls `body` with the bit of each cell that has triangles, and the offset of its case in `cases`. */
  private forEachSurfaceCell(word: Uint, body: (bit: Uint, row: Uint) => void): void {
    const corners = CELL_CORNERS.map((corner) => this.loadCorner(word, corner));
    const differences = corners.slice(1).map((corner) => corner.bitXor(corners[0]!));
    forEachSetBit(
      differences.reduce((union, difference) => union.bitOr(difference)),
      (bit) => {
        const caseBits = corners.map((corner, index) => corner.shiftRight(bit).bitAnd(uint(1)).shiftLeft(uint(index)));
        body(
          bit,
          caseBits
            .reduce((union, caseBit) => union.bitOr(caseBit))
            .mul(CASE_LENGTH)
            .toConst(),
        );
      },
    );
  }

  /** Returns, per axis, the samples of `word` whose edge has a vertex. */
  private getCrossings(word: Uint): Uint[] {
    const samples = this.loadCorner(word, 0);
    return [1, 2, 4].map((corner) => this.loadCorner(word, corner).bitXor(samples).toConst());
  }

  /** Returns the bit at `corner` of each cell of `word`. */
  private loadCorner(word: Uint, corner: number): Uint {
    const row = corner & 2 ? word.add(this.grid.rowWords) : word;
    const index = corner & 4 ? row.add(this.grid.layerWords) : row;
    const samples = this.bits.readOnly.element(index);
    if (!(corner & 1)) return samples.toConst();
    return samples
      .shiftRight(uint(1))
      .bitOr(this.bits.readOnly.element(index.add(1)).shiftLeft(uint(31)))
      .toConst();
  }
}
