import { Triangle, Vector3 } from 'three/webgpu';
import { DoubleBuffer } from '../../mesh/double-buffer.ts';
import { VERTEX_WORDS, type Mesh } from '../../mesh/mesh.ts';

const COMMENT_BYTES = 80;
/** The normal and three corners, then two unused bytes. */
const FACET_BYTES = 50;

/** Encodes binary STL. three's exporter needs the whole mesh in memory, twice. */
export async function* encodeStl({ triangleCount, parts }: Mesh): AsyncGenerator<Uint8Array> {
  yield new TextEncoder().encode('Fractal Studio'.padEnd(COMMENT_BYTES));
  yield new Uint8Array(Uint32Array.of(triangleCount).buffer);
  const chunks = new DoubleBuffer();
  for (const part of parts) {
    const { records } = await part.readVertices('position');
    yield encodeFacets(await part.readTriangles(), records, part.firstVertex, chunks);
  }
}

function encodeFacets(
  triangles: Uint32Array,
  records: Float32Array,
  firstVertex: number,
  chunks: DoubleBuffer,
): Uint8Array {
  const bytes = chunks.takeBytes((FACET_BYTES * triangles.length) / 3);
  const view = new DataView(bytes.buffer);
  const [facet, normal] = [new Triangle(), new Vector3()];

  function writeVector(offset: number, { x, y, z }: Vector3): void {
    view.setFloat32(offset, x, true);
    view.setFloat32(offset + 4, y, true);
    view.setFloat32(offset + 8, z, true);
  }
  const getRecordOffset = (index: number): number => VERTEX_WORDS * (triangles[index]! - firstVertex);

  for (let index = 0, offset = 0; index < triangles.length; index += 3, offset += FACET_BYTES) {
    writeVector(offset + 12, facet.a.fromArray(records, getRecordOffset(index)));
    writeVector(offset + 24, facet.b.fromArray(records, getRecordOffset(index + 1)));
    writeVector(offset + 36, facet.c.fromArray(records, getRecordOffset(index + 2)));
    writeVector(offset, facet.getNormal(normal));
  }
  return bytes;
}
