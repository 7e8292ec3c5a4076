// Simplification by edge collapses that keep the mesh manifold. meshoptimizer's collapses can join two sheets of a
// surface, which on a fractal happens thousands of times.
import { delay } from 'es-toolkit';
import { EdgeCollapser, getNextCorner } from './edge-collapser.ts';
import { VERTEX_WORDS, type MeshArrays } from './mesh.ts';
import { Quadrics } from './quadrics.ts';

/** A round considers this fraction of the edges, cheapest first. It does not count those that cannot be collapsed. */
const ROUND_FRACTION = 0.25;
/** A round that keeps more than this fraction of the triangles has met the limit of the topology. */
const STALLED_FRACTION = 0.99;
/** Errors are sorted by this many of their leading bits as f32 values. */
const SORT_KEY_BITS = 12;

/** Per edge: the cheaper direction of its collapse, and its error. */
interface Collapses {
  sources: Uint32Array;
  targets: Uint32Array;
  errors: Float32Array;
}

/**
 * Returns a manifold mesh of at most `maxTriangles`, or `undefined` if the topology allows none. It overwrites
 * `mesh.triangles`.
 */
export async function simplifyMesh(
  mesh: MeshArrays,
  maxTriangles: number,
  signal: AbortSignal,
): Promise<MeshArrays | undefined> {
  let { triangles } = mesh;
  const quadrics = new Quadrics(mesh.records, triangles);
  while (triangles.length > 3 * maxTriangles) {
    await delay(0, { signal });
    const { length } = triangles;
    triangles = runRound({ ...mesh, triangles }, quadrics, maxTriangles);
    if (triangles.length > Math.max(3 * maxTriangles, STALLED_FRACTION * length)) return undefined;
  }
  return removeUnusedVertices({ ...mesh, triangles });
}

/** Returns the triangles that remain after the cheapest collapses that share no vertex. */
function runRound(
  { records, triangles }: MeshArrays,
  quadrics: Quadrics,
  maxTriangles: number,
): MeshArrays['triangles'] {
  const { sources, targets, errors } = listCollapses(triangles, quadrics);
  const order = sortIndices(errors);
  const collapser = new EdgeCollapser(records, triangles);
  let triangleCount = triangles.length / 3;
  let endRank = ROUND_FRACTION * order.length;
  for (let rank = 0; rank < Math.min(endRank, order.length) && triangleCount > maxTriangles; rank++) {
    const source = sources[order[rank]!]!;
    const target = targets[order[rank]!]!;
    if (!collapser.isAvailable(source) || !collapser.isAvailable(target)) continue;
    if (collapser.tryCollapse(source, target)) {
      quadrics.merge(source, target);
      triangleCount -= 2;
    } else endRank++;
  }
  return collapser.compactTriangles();
}

function listCollapses(triangles: Uint32Array, quadrics: Quadrics): Collapses {
  const edgeCount = triangles.length / 2;
  const [sources, targets] = [new Uint32Array(edgeCount), new Uint32Array(edgeCount)];
  const errors = new Float32Array(edgeCount);
  for (let corner = 0, edge = 0; corner < triangles.length; corner++) {
    const start = triangles[corner]!;
    const end = triangles[getNextCorner(corner)]!;
    // The triangle on the other side has this edge in the opposite direction.
    if (start > end) continue;
    const forwardError = quadrics.getError(start, end);
    const backwardError = quadrics.getError(end, start);
    sources[edge] = forwardError < backwardError ? start : end;
    targets[edge] = forwardError < backwardError ? end : start;
    errors[edge++] = Math.min(forwardError, backwardError);
  }
  return { sources, targets, errors };
}

/** Returns the indices of non-negative `values` in approximately ascending order, by a counting sort. */
function sortIndices(values: Float32Array): Uint32Array {
  const bits = new Uint32Array(values.buffer);
  const getKey = (index: number): number => bits[index]! >>> (32 - SORT_KEY_BITS);
  const offsets = new Uint32Array(2 ** SORT_KEY_BITS + 1);
  for (let index = 0; index < bits.length; index++) offsets[getKey(index) + 1]!++;
  for (let key = 1; key < offsets.length; key++) offsets[key]! += offsets[key - 1]!;
  const order = new Uint32Array(bits.length);
  for (let index = 0; index < bits.length; index++) order[offsets[getKey(index)]!++] = index;
  return order;
}

function removeUnusedVertices({ records, normals, triangles }: MeshArrays): MeshArrays {
  const newIndices = new Int32Array(records.length / VERTEX_WORDS).fill(-1);
  const oldIndices: number[] = [];
  const newTriangles = triangles.map((vertex) => {
    if (newIndices[vertex]! < 0) newIndices[vertex] = oldIndices.push(vertex) - 1;
    return newIndices[vertex]!;
  });
  // `set` copies bits, so it preserves a colour that is a NaN as a float.
  function selectVertices(values: Float32Array, stride: number): Float32Array<ArrayBuffer> {
    const selected = new Float32Array(stride * oldIndices.length);
    oldIndices.forEach((vertex, index) =>
      selected.set(values.subarray(stride * vertex, stride * (vertex + 1)), stride * index),
    );
    return selected;
  }
  return {
    records: selectVertices(records, VERTEX_WORDS),
    normals: selectVertices(normals, 3),
    triangles: newTriangles,
  };
}
