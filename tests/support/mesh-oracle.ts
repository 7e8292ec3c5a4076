// Reads mesh files with three's loaders, and measures them by vertex position alone, as a slicer does.
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import { Vector3 } from 'three/webgpu';

export const parseMesh = (format, bytes) =>
  new { stl: STLLoader, ply: PLYLoader }[format]().parse(new Uint8Array(bytes).buffer);

export function measureMesh(geometry) {
  const { position } = (geometry.index ? geometry.toNonIndexed() : geometry).attributes;
  const corners = Array.from({ length: position.count }, (_, index) =>
    new Vector3().fromBufferAttribute(position, index),
  );
  const ids = new Map();
  const vertices = corners.map((corner) => ids.getOrInsert(corner.toArray().join(), ids.size));
  const getNextCorner = (index) => (index % 3 === 2 ? index - 2 : index + 1);
  const edgeCounts = new Map();
  const parents = Array.from({ length: ids.size }, (_, vertex) => vertex);
  function findRoot(vertex) {
    while (parents[vertex] !== vertex) vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
  }
  const edges = vertices.map((start, index) => [start, vertices[getNextCorner(index)]]);
  for (const [start, end] of edges) {
    edgeCounts.set(start * ids.size + end, (edgeCounts.get(start * ids.size + end) ?? 0) + 1);
    parents[findRoot(start)] = findRoot(end);
  }
  let volume = 0;
  for (let index = 0; index < corners.length; index += 3)
    volume += corners[index].dot(corners[index + 1].clone().cross(corners[index + 2])) / 6;
  geometry.computeBoundingBox();
  return {
    volume,
    corners,
    box: geometry.boundingBox,
    triangleCount: corners.length / 3,
    shellCount: parents.filter((parent, vertex) => parent === vertex).length,
    /** The edges that do not have exactly one triangle in each direction. */
    faultyEdgeCount: edges.filter(
      ([start, end]) =>
        start === end || edgeCounts.get(start * ids.size + end) !== 1 || edgeCounts.get(end * ids.size + start) !== 1,
    ).length,
  };
}
