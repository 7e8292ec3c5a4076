import { sum } from 'es-toolkit';
import { Box3, Vector3, type WebGPURenderer } from 'three/webgpu';
import { meshFormats, type MeshFormatId } from '../../formats/mesh/index.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import { getLongestSide, mapAxes, type Bounds, type Grid } from '../../mesh/grid.ts';
import { collectMesh, createMeshFromArrays, VERTEX_WORDS, type Mesh } from '../../mesh/mesh.ts';
import { DEFAULT_MAX_TRIANGLES, DEFAULT_RESOLUTION, MIN_RESOLUTION, type MeshOptions } from '../../mesh/options.ts';
import { InputError } from '../../parameters/input-error.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import type { ProgressCallback } from '../../renderers/scene-renderer.ts';
import type { Surface } from './extractor.ts';
import { Mesher } from './mesher.ts';

export interface MeshJob {
  preset: MandelboxPreset;
  options: MeshOptions;
  format: MeshFormatId;
}

export interface MeshSummary {
  triangleCount: number;
  vertexCount: number;
  /** Below the requested one if the triangle budget needed that. */
  resolution: number;
  bounds: Bounds;
}

export interface MeshContext {
  gpuRenderer: WebGPURenderer;
  signal: AbortSignal;
  onProgress: ProgressCallback;
}

/** Simplification starts from at most this multiple of the budget, and at most this many triangles. */
const MAX_SIMPLIFICATION = { ratio: 8, triangles: 2_000_000 };
/** The part of the progress that sampling stands for. The rest is extraction and writing. */
const SAMPLING_PROGRESS = 0.5;

/** Meshes a preset, and passes the bytes of its file to `write`, in order. They are reused once it resolves. */
export async function writeMesh(
  { gpuRenderer, signal, onProgress }: MeshContext,
  job: MeshJob,
  write: (bytes: Uint8Array, position: number) => Promise<void>,
): Promise<MeshSummary> {
  const format = meshFormats[job.format];
  using resources = new ResourceStack();
  const mesher = resources.add(await Mesher.create(gpuRenderer, job.preset, signal));
  const { mesh, ...summary } = await buildMesh(mesher, job, signal, (progress) =>
    onProgress(SAMPLING_PROGRESS * progress),
  );
  const { triangleCount, vertexCount } = mesh;
  if (triangleCount > format.maxTriangles) {
    throw new InputError(
      `the mesh has ${triangleCount} triangles, and the limit of a .${job.format} is ${format.maxTriangles}: lower the resolution, set a triangle budget, or write a .ply`,
    );
  }
  const encode = await format.loadEncoder();
  const chunks = encode(
    trackReads(mesh, (progress) => onProgress(SAMPLING_PROGRESS + (1 - SAMPLING_PROGRESS) * progress)),
  );
  let position = 0;
  // Each chunk is written while the next is extracted.
  for (let chunk = await chunks.next(); !chunk.done;) {
    signal.throwIfAborted();
    const bytes = chunk.value;
    [chunk] = await Promise.all([chunks.next(), write(bytes, position)]);
    position += bytes.length;
  }
  return { ...summary, triangleCount, vertexCount };
}

/** Lowers the resolution until the mesh is within the triangle budget, or can be simplified to it. */
async function buildMesh(
  mesher: Mesher,
  { options, format }: MeshJob,
  signal: AbortSignal,
  onProgress: ProgressCallback,
): Promise<Pick<MeshSummary, 'resolution' | 'bounds'> & { mesh: Mesh }> {
  const { millimetres, maxTriangles = Infinity } = options;
  const { bounds, minThickness } = await mesher.resolveExtent(options);
  const maxInput = getMaxExtractedTriangles(options);
  for (let { resolution = DEFAULT_RESOLUTION } = options; resolution >= MIN_RESOLUTION;) {
    const surface = await mesher.createSurface({ ...options, bounds, minThickness, resolution }, onProgress);
    const triangleCount = sum(surface.layerTriangleCounts);
    if (triangleCount <= maxInput) {
      const outputGrid = millimetres
        ? await scaleGrid(mesher, surface, millimetres * meshFormats[format].unitsPerMillimetre)
        : surface.grid;
      const mesh = await limitTriangles(mesher.extractor.createMesh(surface, outputGrid), maxTriangles, signal);
      if (mesh) return { mesh, resolution, bounds };
    }
    resolution = Math.floor(resolution * Math.min(0.85, Math.sqrt(maxInput / triangleCount)));
  }
  throw new InputError(`the shape cannot be meshed in ${maxTriangles} triangles: allow more`);
}

function getMaxExtractedTriangles({ resolution, maxTriangles }: MeshOptions): number {
  if (maxTriangles === undefined) return resolution === undefined ? DEFAULT_MAX_TRIANGLES : Infinity;
  return Math.max(maxTriangles, Math.min(MAX_SIMPLIFICATION.ratio * maxTriangles, MAX_SIMPLIFICATION.triangles));
}

async function limitTriangles(mesh: Mesh, maxTriangles: number, signal: AbortSignal): Promise<Mesh | undefined> {
  if (mesh.triangleCount <= maxTriangles) return mesh;
  const { simplifyMesh } = await import('../../mesh/simplify.ts');
  const arrays = await simplifyMesh(await collectMesh(mesh), maxTriangles, signal);
  return arrays && createMeshFromArrays(arrays);
}

/** Returns the grid on which the longest side of the mesh is `size`, and its least corner is the origin. */
async function scaleGrid({ extractor }: Mesher, surface: Surface, size: number): Promise<Grid> {
  const [box, vertex] = [new Box3(), new Vector3()];
  for (const part of extractor.createMesh(surface).parts) {
    const { records } = await part.readVertices('position');
    for (let offset = 0; offset < records.length; offset += VERTEX_WORDS)
      box.expandByPoint(vertex.fromArray(records, offset));
  }
  const [min, max] = [box.min.toArray(), box.max.toArray()];
  const scale = size / getLongestSide({ min, max });
  const { origin, spacing } = surface.grid;
  return {
    ...surface.grid,
    origin: mapAxes((axis) => scale * (origin[axis] - min[axis])),
    spacing: mapAxes((axis) => scale * spacing[axis]),
  };
}

/** Every format reads the vertices and the triangles of each part once. */
function trackReads(mesh: Mesh, onProgress: ProgressCallback): Mesh {
  let readCount = 0;
  const countRead = (): void => onProgress(++readCount / (2 * mesh.parts.length));
  const parts = mesh.parts.map((part): typeof part => ({
    ...part,
    readVertices: (detail) => part.readVertices(detail).finally(countRead),
    readTriangles: () => part.readTriangles().finally(countRead),
  }));
  return { ...mesh, parts };
}
