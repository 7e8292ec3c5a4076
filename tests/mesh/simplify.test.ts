import { BoxGeometry, TorusGeometry } from 'three';
import { mergeVertices } from 'three/addons/utils/BufferGeometryUtils.js';
import { expect, test } from 'vitest';
import { encodePly } from '../../src/formats/mesh/ply.ts';
import { createMeshFromArrays } from '../../src/mesh/mesh.ts';
import { simplifyMesh } from '../../src/mesh/simplify.ts';
import { measureMesh, parseMesh } from '../support/mesh-oracle.ts';

async function simplifyGeometry(geometry, maxTriangles) {
  const { attributes, index } = mergeVertices(geometry.deleteAttribute('normal').deleteAttribute('uv'));
  const positions = Array.from({ length: attributes.position.count }, (_, vertex) =>
    attributes.position.array.subarray(3 * vertex, 3 * vertex + 3),
  );
  const mesh = {
    records: Float32Array.from(positions.flatMap((position) => [...position, 0])),
    normals: attributes.position.array,
    triangles: Uint32Array.from(index.array),
  };
  return simplifyMesh(mesh, maxTriangles, new AbortController().signal);
}

const measureArrays = async (arrays) =>
  measureMesh(parseMesh('ply', Buffer.concat(await Array.fromAsync(encodePly(createMeshFromArrays(arrays))))));

test('a subdivided box keeps its exact volume', async () => {
  const { volume, triangleCount } = await measureArrays(await simplifyGeometry(new BoxGeometry(1, 2, 3, 9, 9, 9), 60));
  expect([volume, triangleCount]).toEqual([expect.closeTo(6, 5), 60]);
});

test('a thin torus keeps its hole and stays manifold', async () => {
  const arrays = await simplifyGeometry(new TorusGeometry(1, 0.02, 8, 64), 120);
  expect(await measureArrays(arrays)).toMatchObject({ faultyEdgeCount: 0, shellCount: 1, triangleCount: 120 });
  // The Euler characteristic of a torus is 0, so it has half as many vertices as triangles.
  expect(arrays.normals.length / 3).toBe(60);
});

test('a budget below the 14 triangles of the smallest torus is not met', async () => {
  expect(await simplifyGeometry(new TorusGeometry(1, 0.4, 8, 16), 12)).toBeUndefined();
});
