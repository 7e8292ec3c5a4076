import { sum } from 'es-toolkit';
import type { WebGPURenderer } from 'three/webgpu';
import { GridUniforms } from '../../materials/mandelbox/mesh/grid-uniforms.ts';
import type { Solid } from '../../materials/mandelbox/mesh/solid.ts';
import { TopologyPasses } from '../../materials/mandelbox/mesh/topology-passes.ts';
import { VERTEX_ESTIMATE_COUNT, VertexPass, type ComputeAlbedo } from '../../materials/mandelbox/mesh/vertex-pass.ts';
import { DoubleBuffer } from '../../mesh/double-buffer.ts';
import type { Grid } from '../../mesh/grid.ts';
import {
  VERTEX_DETAILS,
  VERTEX_WORDS,
  type Mesh,
  type MeshPart,
  type VertexDetail,
  type Vertices,
} from '../../mesh/mesh.ts';
import type { SolidSampler } from './sampler.ts';

/** A slab ends once it has this many triangles or words. */
const SLAB_TRIANGLES = 2 ** 20;
const SLAB_WORDS = 2 ** 17;

/** The layers from `start` up to `end`. */
interface Slab {
  start: number;
  end: number;
}

/** The surface of an occupancy grid, counted but not yet extracted. */
export interface Surface {
  grid: Grid;
  bits: Uint32Array;
  /** As `TopologyPasses.countKernel` writes them. */
  wordCounts: Uint32Array;
  layerVertexCounts: number[];
  layerTriangleCounts: number[];
}

/** Extracts the mesh of an occupancy grid on the GPU, one slab at a time. Its methods must not run concurrently. */
export class SurfaceExtractor {
  readonly topology: TopologyPasses;
  readonly vertexPass: VertexPass;
  private readonly grid = new GridUniforms();
  private readonly recordArrays = new DoubleBuffer();
  private readonly triangleArrays = new DoubleBuffer();
  private readonly gpuRenderer: WebGPURenderer;
  private readonly sampler: SolidSampler;

  constructor(gpuRenderer: WebGPURenderer, solid: Solid, sampler: SolidSampler, computeAlbedo: ComputeAlbedo) {
    this.gpuRenderer = gpuRenderer;
    this.sampler = sampler;
    this.topology = new TopologyPasses(gpuRenderer, this.grid);
    this.vertexPass = new VertexPass(gpuRenderer, solid, this.grid, this.topology, computeAlbedo);
  }

  async countSurface(grid: Grid, bits: Uint32Array): Promise<Surface> {
    const { layerWords, counts } = grid;
    const wordCounts = new Uint32Array(bits.length);
    const slabLayers = Math.ceil(SLAB_WORDS / layerWords);
    for (let start = 0; start < counts[2]; start += slabLayers) {
      const end = Math.min(start + slabLayers, counts[2]);
      const wordCount = (end - start) * layerWords;
      this.uploadBits(grid, bits, { start, end });
      this.topology.output.reserve(wordCount);
      void this.gpuRenderer.compute(this.topology.countKernel.withRange(0, wordCount));
      wordCounts.set(new Uint32Array(await this.topology.output.read(wordCount)), start * layerWords);
    }
    const [layerVertexCounts, layerTriangleCounts]: [number[], number[]] = [[], []];
    for (let start = 0; start < wordCounts.length; start += layerWords) {
      const offsets = computeOffsets(wordCounts.subarray(start, start + layerWords));
      layerVertexCounts.push(offsets.at(-2)!);
      layerTriangleCounts.push(offsets.at(-1)!);
    }
    return { grid, bits, wordCounts, layerVertexCounts, layerTriangleCounts };
  }

  /** `outputGrid` positions the samples in the units of the file. */
  createMesh(surface: Surface, outputGrid: Grid = surface.grid): Mesh {
    const { layerVertexCounts, layerTriangleCounts } = surface;
    const parts = splitIntoSlabs(surface).map((slab): MeshPart => {
      const firstVertex = sum(layerVertexCounts.slice(0, slab.start));
      return {
        firstVertex,
        vertexCount: sum(layerVertexCounts.slice(slab.start, slab.end)),
        readVertices: (detail) => this.readVertices(surface, slab, outputGrid, detail),
        readTriangles: () => this.readTriangles(surface, slab, firstVertex),
      };
    });
    return { vertexCount: sum(layerVertexCounts), triangleCount: sum(layerTriangleCounts), parts };
  }

  dispose(): void {
    this.topology.dispose();
    this.vertexPass.dispose();
  }

  private async readVertices(surface: Surface, slab: Slab, outputGrid: Grid, detail: VertexDetail): Promise<Vertices> {
    const { topology, vertexPass } = this;
    const { wordCount, vertexCount } = this.uploadSlab(surface, slab);
    const normalLength = detail === 'normal' ? 3 * vertexCount : 0;
    topology.output.reserve(vertexCount);
    void this.gpuRenderer.compute(topology.edgeKernel.withRange(0, wordCount));
    vertexPass.records.reserve(vertexCount);
    vertexPass.normals.reserve(normalLength);
    vertexPass.outputGrid.set(outputGrid);
    vertexPass.detail.value = VERTEX_DETAILS[detail];
    await this.sampler.runKernel(vertexPass.kernel, vertexCount, VERTEX_ESTIMATE_COUNT);
    const bytes = this.recordArrays.takeBytes(4 * VERTEX_WORDS * vertexCount);
    const [normals] = await Promise.all([vertexPass.normals.read(normalLength), vertexPass.records.readInto(bytes)]);
    return {
      records: new Float32Array(bytes.buffer, 0, VERTEX_WORDS * vertexCount),
      normals: new Float32Array(normals),
    };
  }

  private async readTriangles(surface: Surface, slab: Slab, firstVertex: number): Promise<Uint32Array<ArrayBuffer>> {
    const { topology } = this;
    const indexCount = 3 * sum(surface.layerTriangleCounts.slice(slab.start, slab.end));
    this.uploadSlab(surface, slab);
    topology.output.reserve(indexCount);
    topology.firstVertex.value = firstVertex;
    void this.gpuRenderer.compute(
      topology.triangleKernel.withRange(0, (slab.end - slab.start) * surface.grid.layerWords),
    );
    const bytes = this.triangleArrays.takeBytes(4 * indexCount);
    await topology.output.readInto(bytes);
    return new Uint32Array(bytes.buffer, 0, indexCount);
  }

  /** Uploads `slab` and the next layer, whose vertices its last cells use. The counts include that layer. */
  private uploadSlab(
    { grid, bits, wordCounts }: Surface,
    { start, end }: Slab,
  ): { wordCount: number; vertexCount: number } {
    const counts = wordCounts.subarray(start * grid.layerWords, (end + 1) * grid.layerWords);
    const offsets = computeOffsets(counts);
    this.uploadBits(grid, bits, { start, end: end + 1 });
    this.topology.offsets.extend(offsets, 0);
    return { wordCount: counts.length, vertexCount: offsets.at(-2)! };
  }

  private uploadBits(grid: Grid, bits: Uint32Array, { start, end }: Slab): void {
    const padded = new Uint32Array((end + 2 - start) * grid.layerWords);
    padded.set(bits.subarray(start * grid.layerWords, (end + 2) * grid.layerWords));
    this.topology.bits.extend(padded, 0);
    this.grid.set(grid, start);
  }
}

/** Returns the numbers of vertices and of triangles before each word, and after the last. */
function computeOffsets(wordCounts: Uint32Array): Uint32Array {
  const offsets = new Uint32Array(2 * wordCounts.length + 2);
  for (let word = 0; word < wordCounts.length; word++) {
    offsets[2 * word + 2] = offsets[2 * word]! + (wordCounts[word]! & 0xffff);
    offsets[2 * word + 3] = offsets[2 * word + 1]! + (wordCounts[word]! >>> 16);
  }
  return offsets;
}

function splitIntoSlabs({ grid, layerTriangleCounts }: Surface): Slab[] {
  const slabs = [];
  let [start, triangleCount] = [0, 0];
  for (const [layer, count] of layerTriangleCounts.entries()) {
    const end = layer + 1;
    triangleCount += count;
    const isFull = triangleCount >= SLAB_TRIANGLES || (end - start) * grid.layerWords >= SLAB_WORDS;
    if (!isFull && end < layerTriangleCounts.length) continue;
    slabs.push({ start, end });
    [start, triangleCount] = [end, 0];
  }
  return slabs;
}
