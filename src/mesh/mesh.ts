// A closed triangle mesh that is read in parts, so that a large one is never in memory as a whole.
import { convertRgbToLrgb } from 'culori/fn';

/** The 32-bit words of a vertex record: x, y and z as floats, then the colour as sRGB bytes with an opaque alpha. */
export const VERTEX_WORDS = 4;

export interface Vertices {
  records: Float32Array<ArrayBuffer>;
  /** Unit vectors, three floats each. Empty unless they were requested. */
  normals: Float32Array<ArrayBuffer>;
}

/** Each level includes the earlier ones. */
export const VERTEX_DETAILS = { position: 0, colour: 1, normal: 2 } as const;
export type VertexDetail = keyof typeof VERTEX_DETAILS;

/** The arrays that a method returns are overwritten by the second call after it, on any part of the mesh. */
export interface MeshPart {
  /** The index in the whole mesh of this part's first vertex. */
  firstVertex: number;
  vertexCount: number;
  /** Returns this part's `vertexCount` vertices, followed by those of the next part that its triangles use. */
  readVertices(detail: VertexDetail): Promise<Vertices>;
  /** Returns three indices into the whole mesh per triangle, anticlockwise from outside. */
  readTriangles(): Promise<Uint32Array<ArrayBuffer>>;
}

export interface Mesh {
  vertexCount: number;
  triangleCount: number;
  parts: MeshPart[];
}

export interface MeshArrays extends Vertices {
  triangles: Uint32Array<ArrayBuffer>;
}

/** Yields what `read` returns for each part. The GPU works on the next part while the caller uses one. */
export async function* readAhead<Result>(
  parts: MeshPart[],
  read: (part: MeshPart) => Promise<Result>,
): AsyncGenerator<Result> {
  let pending = read(parts[0]!);
  for (const part of parts.slice(1)) {
    const result = await pending;
    pending = read(part);
    // A caller that stops early never awaits it.
    pending.catch(() => {});
    yield result;
  }
  yield pending;
}

export async function collectMesh({ vertexCount, triangleCount, parts }: Mesh): Promise<MeshArrays> {
  const arrays = {
    records: new Float32Array(VERTEX_WORDS * vertexCount),
    normals: new Float32Array(3 * vertexCount),
    triangles: new Uint32Array(3 * triangleCount),
  };
  let indexCount = 0;
  for (const part of parts) {
    const { records, normals } = await part.readVertices('normal');
    const triangles = await part.readTriangles();
    arrays.records.set(records, VERTEX_WORDS * part.firstVertex);
    arrays.normals.set(normals, 3 * part.firstVertex);
    arrays.triangles.set(triangles, indexCount);
    indexCount += triangles.length;
  }
  return arrays;
}

export function createMeshFromArrays({ triangles, ...vertices }: MeshArrays): Mesh {
  const vertexCount = vertices.records.length / VERTEX_WORDS;
  const part = {
    firstVertex: 0,
    vertexCount,
    readVertices: async () => vertices,
    readTriangles: async () => triangles,
  };
  return { vertexCount, triangleCount: triangles.length / 3, parts: [part] };
}

const LINEAR_LEVELS = Uint16Array.from({ length: 256 }, (_, level) => {
  return Math.round(0xffff * convertRgbToLrgb({ r: level / 255, g: 0, b: 0 }).r);
});

/** Returns three floats per vertex, and four normalised channels of linear RGBA, as glTF and three expect them. */
export function splitRecords(records: Float32Array): {
  positions: Float32Array<ArrayBuffer>;
  colours: Uint16Array<ArrayBuffer>;
} {
  const vertexCount = records.length / VERTEX_WORDS;
  const bytes = new Uint8Array(records.buffer, records.byteOffset, records.byteLength);
  const [positions, colours] = [new Float32Array(3 * vertexCount), new Uint16Array(4 * vertexCount).fill(0xffff)];
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    for (let axis = 0; axis < 3; axis++) {
      positions[3 * vertex + axis] = records[VERTEX_WORDS * vertex + axis]!;
      colours[4 * vertex + axis] = LINEAR_LEVELS[bytes[4 * (VERTEX_WORDS * vertex + 3) + axis]!]!;
    }
  }
  return { positions, colours };
}
