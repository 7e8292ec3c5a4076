import { DoubleBuffer } from '../../mesh/double-buffer.ts';
import { readAhead, VERTEX_WORDS, type Mesh } from '../../mesh/mesh.ts';

/** The index count as a byte, then three 32-bit indices. */
const FACE_BYTES = 13;

/** Encodes binary PLY with vertex colours. three's exporter needs the whole mesh in memory, twice. */
export async function* encodePly({ vertexCount, triangleCount, parts }: Mesh): AsyncGenerator<Uint8Array> {
  const headerLines = [
    'ply',
    'format binary_little_endian 1.0',
    `element vertex ${vertexCount}`,
    ...['x', 'y', 'z'].map((name) => `property float ${name}`),
    ...['red', 'green', 'blue', 'alpha'].map((name) => `property uchar ${name}`),
    `element face ${triangleCount}`,
    'property list uchar uint vertex_indices',
    'end_header\n',
  ];
  yield new TextEncoder().encode(headerLines.join('\n'));
  for (const part of parts) {
    const { records } = await part.readVertices('colour');
    yield new Uint8Array(records.buffer, 0, 4 * VERTEX_WORDS * part.vertexCount);
  }
  const chunks = new DoubleBuffer();
  for await (const triangles of readAhead(parts, (part) => part.readTriangles())) yield encodeFaces(triangles, chunks);
}

function encodeFaces(triangles: Uint32Array, chunks: DoubleBuffer): Uint8Array {
  const bytes = chunks.takeBytes((FACE_BYTES * triangles.length) / 3);
  const view = new DataView(bytes.buffer);
  for (let index = 0, offset = 0; index < triangles.length; index += 3, offset += FACE_BYTES) {
    view.setUint8(offset, 3);
    view.setUint32(offset + 1, triangles[index]!, true);
    view.setUint32(offset + 5, triangles[index + 1]!, true);
    view.setUint32(offset + 9, triangles[index + 2]!, true);
  }
  return bytes;
}
