import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { WebIO } from '@gltf-transform/core';
import { validateBytes } from 'gltf-validator';
import { Vector3 } from 'three/webgpu';
import { expect, test } from 'vitest';
import { meshOptionsSchema } from '../../src/mesh/options.ts';
import { writeMesh } from '../../src/output/mesh/write-mesh.ts';
import { loadPreset } from '../../src/camera/load-preset.ts';
import { shaderAllowlist } from '../../src/presets/mandelbox/shader-allowlist.ts';
import { isInstalled } from '../support/external-tools.ts';
import { openTestHost } from '../support/gpu.ts';
import { measureMesh, parseMesh } from '../support/mesh-oracle.ts';
import { createTempDirectory } from '../support/temp-directory.ts';

const { gpuRenderer } = await openTestHost();
shaderAllowlist.allowAll();

const defineShape = (expression) => ({
  distanceFunction: { code: `fn estimate(p: vec3f) -> f32 { return ${expression}; }` },
});
const createCube = (halfSide) => ({ min: Array(3).fill(-halfSide), max: Array(3).fill(halfSide) });

const SPHERE = defineShape('length(p) - 1');
/** A hollow ball, and a small one beside it. */
const TWO_BALLS = defineShape('min(abs(length(p) - 0.75) - 0.25, length(p - vec3f(1.5, 0, 0)) - 0.25)');
const BULB = { formulas: [{ id: 'mandelbulb' }], iterations: 6 };

async function encodeMesh(shape, options, format) {
  const preset = await loadPreset({ version: 1, scene: 'mandelbox', ...shape });
  const chunks = [];
  await writeMesh(
    { gpuRenderer, signal: new AbortController().signal, onProgress() {} },
    { preset, options: meshOptionsSchema.parse({ resolution: 32, ...options }), format },
    // A file takes the bytes some time after the call, while the next chunk is extracted.
    async (bytes) => chunks.push((await setImmediate(bytes)).slice()),
  );
  return Buffer.concat(chunks);
}

const createMesh = async (shape, options = {}, format = 'stl') =>
  measureMesh(parseMesh(format, await encodeMesh(shape, options, format)));

test.for([
  ['a sphere', SPHERE, {}, (4 / 3) * Math.PI],
  [
    'a torus',
    defineShape('length(vec2f(length(p.xz) - 1, p.y)) - 0.3'),
    { resolution: 64 },
    2 * Math.PI ** 2 * 0.3 ** 2,
  ],
  ['a cut sphere', { ...SPHERE, cut: { y: { position: 0 } } }, { resolution: 48 }, (2 / 3) * Math.PI],
  ['an octant that the bounds cap', SPHERE, { bounds: { min: [0, 0, 0], max: [1.1, 1.1, 1.1] } }, Math.PI / 6],
  ['a thickened disc of no thickness', defineShape('abs(p.y - 0.01)'), { bounds: createCube(1), minThickness: 0.5 }, 2],
])('the volume of %s is within 1% of the analytic one', async ([, shape, options, expected]) => {
  const { volume, faultyEdgeCount } = await createMesh(shape, options);
  expect(Math.abs(volume / expected - 1)).toBeLessThan(0.01);
  expect(faultyEdgeCount).toBe(0);
});

test('an inside view is meshed as the shape, or as its complement in bounds that cut it', async () => {
  const inside = { ...BULB, marching: { side: 'inside' } };
  expect((await createMesh(inside)).volume).toBe((await createMesh(BULB)).volume);
  const bounds = createCube(0.7);
  const [shape, complement] = [await createMesh(BULB, { bounds }), await createMesh(inside, { bounds })];
  expect(complement.volume).toBeLessThan(shape.volume);
  expect(complement.volume).toBeGreaterThan(1.4 ** 3 - shape.volume - 0.1);
});

test('the vertices of a sphere lie on it, to the margin at the ends of an edge', async () => {
  const { corners } = await createMesh(SPHERE, { bounds: createCube(1.6) });
  expect(Math.max(...corners.map((corner) => Math.abs(corner.length() - 1)))).toBeLessThan(0.1 / 32);
});

test.for([
  ['a Mandelbox', {}],
  ['a Mandelbulb', BULB],
  ['a cut Menger sponge', { formulas: [{ id: 'menger' }], iterations: 10, cut: { x: { position: 0.2 } } }],
  ['a hybrid', { formulas: [{ id: 'mandelbox', scale: -1.7 }, { id: 'sierpinski' }], iterations: 8 }],
  ['a dIFS knot', { formulas: [{ id: 'difs-knot' }], iterations: 1 }],
  [
    'noise, which has every case of a cell',
    defineShape('max(fract(sin(dot(p, vec3f(913, 477, 251))) * 4375.5) - 0.5, length(p) - 1) * 0.01'),
  ],
])('each edge of %s has one triangle on each side', async ([, shape]) => {
  const { faultyEdgeCount, volume, triangleCount } = await createMesh(shape, { keepCavities: true }, 'ply');
  expect(faultyEdgeCount).toBe(0);
  expect(volume).toBeGreaterThan(0);
  expect(triangleCount).toBeGreaterThan(500);
});

test.for(['stl', 'ply'])('a mesh of several slabs is closed in %s', async (format) => {
  // The rows are padded to whole words, so this thin box has three slabs of 2¹⁷ words for few samples.
  const bounds = { min: [-0.001, -1.1, -1.1], max: [0.001, 1.1, 1.1] };
  const ring = defineShape('abs(length(p) - 1) - 0.01');
  expect(await createMesh(ring, { bounds, resolution: 540 }, format)).toMatchObject({
    faultyEdgeCount: 0,
    shellCount: 1,
  });
});

test.for([
  [{ keepCavities: true }, 3],
  [{}, 2],
  [{ largestPiece: true, keepCavities: true }, 2],
  [{ largestPiece: true }, 1],
])('%j leaves %i shells of a hollow ball and a loose one', async ([options, expected]) => {
  expect((await createMesh(TWO_BALLS, options)).shellCount).toBe(expected);
});

test('a size in millimetres is the longest side of the mesh', async () => {
  const { box } = await createMesh(TWO_BALLS, { millimetres: 55 });
  expect(box.getSize(new Vector3()).x).toBeCloseTo(55, 3);
  expect(box.min.length()).toBeCloseTo(0, 3);
});

test.for([3000, 200])('a budget of %i triangles leaves a closed mesh', async (maxTriangles) => {
  const { triangleCount, faultyEdgeCount } = await createMesh(BULB, { resolution: 48, maxTriangles });
  expect(faultyEdgeCount).toBe(0);
  expect(triangleCount).toBeLessThanOrEqual(maxTriangles);
  expect(triangleCount).toBeGreaterThan(maxTriangles / 2);
});

test('a GLB passes the Khronos validator', async () => {
  const { issues } = await validateBytes(new Uint8Array(await encodeMesh(BULB, {}, 'glb')));
  expect(issues.messages).toEqual([]);
});

test('a GLB has metres, outward normals and linear colours', async () => {
  const palette = { stops: [{ position: 0, colour: '#ff8000' }] };
  const bytes = await encodeMesh({ ...SPHERE, palette }, { millimetres: 2000 }, 'glb');
  const [primitive] = (await new WebIO().readBinary(new Uint8Array(bytes))).getRoot().listMeshes()[0].listPrimitives();
  const [position, normal, colour] = ['POSITION', 'NORMAL', 'COLOR_0'].map((name) =>
    primitive.getAttribute(name).getElement(77, []),
  );
  expect(position).toEqual(normal.map((component) => expect.closeTo(component + 1, 1)));
  expect(colour).toEqual([1, expect.closeTo(0.216, 2), 0, 1]);
});

test.runIf(isInstalled('admesh'))('admesh finds nothing to repair in an STL', async () => {
  const path = createTempDirectory()('bulb.stl');
  writeFileSync(path, await encodeMesh(BULB, { millimetres: 50 }, 'stl'));
  const report = spawnSync('admesh', [path], { encoding: 'latin1' }).stdout;
  const counts = report.matchAll(
    /(?:disconnected facets|Degenerate facets|fixed|removed|added|reversed|Backwards edges) +: +(\d+)/g,
  );
  expect(Array.from(counts, ([, count]) => count)).toEqual(Array(8).fill('0'));
});

test.for([
  [{ bounds: { min: [5, 5, 5], max: [6, 6, 6] } }, /hold no part of the shape/],
  [{ bounds: { min: [1, 0, 0], max: [1 + 1e-5, 1e-5, 1e-5] } }, /too small for 32-bit coordinates/],
])('%j is rejected with its cause', async ([options, cause]) => {
  await expect(createMesh(SPHERE, options)).rejects.toThrow(cause);
});
