import { readdirSync } from 'node:fs';
import * as fc from 'fast-check';
import { Vector3 } from 'three';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { thresholdPresets } from '../../bench/perturbation-threshold.ts';
import { fixedToDecimal } from '../../src/bignum/decimal.ts';
import { formulaFamilies } from '../../src/formulas/3d/index.ts';
import { createFullFrameDispatch } from '../../src/materials/mandelbox/raymarcher.ts';
import { BoundingCube } from '../../src/materials/mandelbox/marching/bounding-cube.ts';
import { createLookAt } from '../../src/math/orientation.ts';
import { rotateCamera, createYawPitchRoll, placeCameraAtNearPlane, getNearPlaneCentre } from '../../src/camera/pose.ts';
import { resolveView3D } from '../../src/camera/resolved-view.ts';
import { createMandelboxRenderer } from '../../src/renderers/mandelbox/renderer.ts';
import { Reprojector } from '../../src/renderers/mandelbox/reprojector.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import {
  BITS,
  computeExactDistance,
  getExactEye,
  computeExactSamples,
  computeDepthMatchRatio,
} from '../support/mandelbox-oracle.ts';
import { computeMeanAbsoluteError } from '../support/exporter.ts';
import { sampleWithSeed } from '../support/random.ts';
import { loadMandelboxFixture, openMandelboxRenderer, createMandelboxPreset } from '../support/mandelbox-renderer.ts';

const harness = openMandelboxRenderer();
const FRAME = { width: 96, height: 54 };
const face = createMandelboxPreset(loadMandelboxFixture('face.json').preset);

test.for(readdirSync('tests/fixtures/mandelbox'))('readRaw of %s matches the exact depths', async (file) => {
  const { preset, size, far, samples } = loadMandelboxFixture(file);
  const depths = await harness.renderDepths(createMandelboxPreset(preset), { width: size[0], height: size[1] });
  expect(computeDepthMatchRatio(depths, size[0], samples, far)).toBeGreaterThanOrEqual(0.99);
});

/** Returns a preset whose camera moves from `origin` towards (0, 0, 0) until it is `distance` from the surface. */
function createCloseUpPreset(shape, origin, distance) {
  const direction = new Vector3(...origin).normalize().negate();
  let point = getExactEye({ camera: { position: origin } });
  for (
    let steps = 0, remainingDistance;
    (remainingDistance = computeExactDistance(shape, point, 1000)) > distance;
    steps++
  ) {
    if (steps > 20_000 || remainingDistance > 100) throw new Error('The line misses the shape.');
    point = point.map(
      (x, axis) => x + BigInt(Math.round(0.9 * remainingDistance * direction.getComponent(axis) * 2 ** BITS)),
    );
  }
  const position = point.map((x) => fixedToDecimal(x, BITS));
  return createMandelboxPreset({
    ...shape,
    iterations: 'auto',
    camera: { position, quaternion: createLookAt(origin, [0, 0, 0]) },
  });
}

async function expectExactDepths(preset, far, frame = FRAME) {
  const samples = computeExactSamples(preset, preset.iterations === 'auto' ? 1000 : preset.iterations, frame, far);
  expect(samples.filter(({ depths }) => depths[1]).length).toBeGreaterThan(3);
  const matchRatio = computeDepthMatchRatio(await harness.renderDepths(preset, frame), frame.width, samples, far);
  expect(matchRatio, JSON.stringify(preset.formulas)).toBeGreaterThan(0.93);
}

test('readRaw matches the exact depths for random Mandelbox parameters', async () => {
  const arbitraryBetween = (min, max) =>
    fc.integer({ min: 100 * min, max: 100 * max }).map((hundredths) => hundredths / 100);
  const boxes = fc.record({
    id: fc.constant('mandelbox'),
    scale: fc.oneof(arbitraryBetween(-3, -1.5), arbitraryBetween(1.5, 3)),
    foldingLimit: arbitraryBetween(0.75, 1.25),
    minRadius2: arbitraryBetween(0, 1.25),
    fixedRadius2: arbitraryBetween(0.75, 2),
  });
  for (const [index, box] of (await sampleWithSeed(boxes, 8)).entries()) {
    const preset = createCloseUpPreset(createMandelboxPreset({ formulas: [box] }), [31, 17.3, 9.1], 0.1);
    await expectExactDepths({ ...preset, iterations: 10 + 2 * index }, 40);
  }
});

// At a large scale the shape is sparse, so only a dense grid of rays hits it.
test.for([
  { scale: 6, iterations: 3, fov: 50 },
  { scale: 4, iterations: 8, fov: 20, julia: [1, 1, 1] },
  { scale: 2, iterations: 3, fov: 20 },
])('rays do not overstep at scale $scale, where the estimate is nearly exact', async ({ scale, fov, ...shape }) => {
  const camera = { position: ['9', '1', '2'], quaternion: createLookAt([9, 1, 2], [0, 0, 0]), fov };
  const preset = createMandelboxPreset({ formulas: [{ id: 'mandelbox', scale }], ...shape, camera });
  const hits = computeExactSamples(preset, shape.iterations, FRAME, 20, [40, 22]).filter(({ depths }) => depths[1]);
  expect(hits.length).toBeGreaterThan(50);
  expect(computeDepthMatchRatio(await harness.renderDepths(preset, FRAME), FRAME.width, hits, 20)).toBeGreaterThan(
    0.995,
  );
});

describe('the perturbation field', () => {
  const box = (parameters, julia) => createMandelboxPreset({ formulas: [{ id: 'mandelbox', ...parameters }], julia });

  test.for([
    ['at 1e-80', box({}), 1e-80],
    ['with a negative scale', box({ scale: -2.6 }), 1e-27],
    ['in Julia mode', box({ scale: -1.7 }, [0.3, -0.9, 1.4]), 1e-20],
    ['in Julia mode, just past the perturbation threshold', box({ scale: -1.7 }, [0.3, -0.9, 1.4]), 2e-4],
    ['with minRadius2 > fixedRadius2', box({ minRadius2: 1.3, fixedRadius2: 1.1 }), 1e-20],
  ])('matches the exact depths %s', async ([, shape, distance]) => {
    await expectExactDepths(createCloseUpPreset(shape, [31, 17.3, 9.1], distance), 300 * distance);
  });

  test('is enabled for exactly one of the two presets of its benchmark', () => {
    const { f32: direct, perturbation: deep } = thresholdPresets;
    expect([direct, deep].map((preset) => resolveView3D(createMandelboxPreset(preset), FRAME).isDeep)).toEqual([
      false,
      true,
    ]);
  });

  test('matches the direct f32 field at the threshold between them', async () => {
    const preset = createCloseUpPreset(box({}), [31, 17.3, 9.1], 6e-4);
    const withEpsilon = (hitEpsilon) => ({ ...preset, marching: { ...preset.marching, hitEpsilon } });
    let [coarse, fine] = [4, 0.01];
    while (coarse - fine > 1e-6) {
      const midpoint = (coarse + fine) / 2;
      [coarse, fine] = resolveView3D(withEpsilon(midpoint), FRAME).isDeep ? [coarse, midpoint] : [midpoint, fine];
    }
    const [previous, next] = [withEpsilon(coarse), withEpsilon(fine)];
    expect([previous, next].map((candidate) => resolveView3D(candidate, FRAME).isDeep)).toEqual([false, true]);
    const renderSupersampled = (candidate) => harness.renderPixels(candidate, createFullViewport(FRAME, 4));
    const [direct, deep] = [await renderSupersampled(previous), await renderSupersampled(next)];
    // The difference is less than that of a rotation by 0.1 pixels, and the mean brightness is equal.
    const camera = rotateCamera(
      previous.camera,
      createYawPitchRoll(previous.camera, new Vector3(0, 1, 0), 0.1 / FRAME.height, 0),
    );
    expect(computeMeanAbsoluteError(direct, deep)).toBeLessThan(
      computeMeanAbsoluteError(direct, await renderSupersampled({ ...previous, camera })),
    );
    expect(direct.reduce((sum, value, index) => sum + value - deep[index], 0) / direct.length).toBeCloseTo(0, 3);
  });
});

test('a tile equals the same region of the full frame, with all effects enabled', async () => {
  const preset = createMandelboxPreset({
    ...face,
    lighting: { glow: { enabled: true }, depthOfField: { enabled: true } },
  });
  for (const candidate of [face, preset]) {
    const fullFrame = await harness.renderPixels(candidate, createFullViewport(FRAME, 2));
    const tile = { x: 29, y: 13, width: 41, height: 26 };
    const tilePixels = await harness.renderPixels(candidate, { frame: FRAME, tile, samples: 2 });
    const getRow = (y) => [
      ...fullFrame.subarray(4 * ((tile.y + y) * FRAME.width + tile.x)).subarray(0, 4 * tile.width),
    ];
    expect([...tilePixels]).toEqual(Array.from({ length: tile.height }, (_, y) => getRow(y)).flat());
  }
});

test.for(['outside', 'face', 'negative'])('ending secondary rays at the cube changes no pixel of %s', async (name) => {
  const preset = createMandelboxPreset(loadMandelboxFixture(`${name}.json`).preset);
  const viewport = createFullViewport({ width: 48, height: 27 });
  const { set } = BoundingCube.prototype;
  async function renderWithCube(hasCube) {
    using _setCube = vi.spyOn(BoundingCube.prototype, 'set').mockImplementation(function (view) {
      set.call(this, { ...view, isDeep: !hasCube });
      this.isCameraOutside.value = 0;
    });
    return await harness.renderPixels(preset, viewport);
  }
  expect(await renderWithCube(true)).toEqual(await renderWithCube(false));
});

test('a 3x larger export has the same colours at the same screen positions', async () => {
  const preset = createMandelboxPreset({ ...face, image: FRAME });
  const small = await harness.renderPixels(preset, createFullViewport(FRAME));
  const large = await harness.renderPixels(
    preset,
    createFullViewport({ width: 3 * FRAME.width, height: 3 * FRAME.height }),
  );
  const centres = small.map((_, index) => {
    const [x, y] = [(index >> 2) % FRAME.width, Math.floor((index >> 2) / FRAME.width)];
    return large[4 * ((3 * y + 1) * 3 * FRAME.width + 3 * x + 1) + (index % 4)];
  });
  expect(computeMeanAbsoluteError(small, centres)).toBeLessThan(0.015);
});

test('changing numeric parameters, julia or shading compiles no shader', async () => {
  let previous = await harness.renderPixels(face, createFullViewport(FRAME));
  using compile = vi.spyOn(harness.host.gpuRenderer.backend, 'createComputePipeline');
  const box = { id: 'mandelbox', scale: 2.05, foldingLimit: 0.97, minRadius2: 0.4, fixedRadius2: 1.2 };
  let preset = face;
  for (const change of [{ formulas: [box] }, { iterations: 7 }, { julia: [3, 2, 2] }, { shading: 'headlight' }]) {
    preset = createMandelboxPreset({ ...preset, ...change });
    const pixels = await harness.renderPixels(preset, createFullViewport(FRAME));
    expect(computeMeanAbsoluteError(previous, pixels), JSON.stringify(change)).toBeGreaterThan(0.005);
    previous = pixels;
  }
  expect(compile).not.toHaveBeenCalled();
});

test('the framebuffer is unchanged during compilation, and the oldest shader is evicted from a full cache', async () => {
  const renderer = createMandelboxRenderer(harness.host);
  onTestFinished(() => renderer.dispose());
  renderer.setPreset(face, createFullViewport(FRAME));
  await renderer.renderToCompletion();
  const [pixels, { material }] = [await renderer.framebuffer.read(), renderer];
  const dispose = vi.spyOn(renderer.tileRenderer.raymarcher, 'dispose');
  const compile = vi.spyOn(harness.host.gpuRenderer, 'compileComputeAsync').mockReturnValue(new Promise(() => {}));
  onTestFinished(() => compile.mockRestore());
  for (const id of Object.keys(formulaFamilies.Kaleidoscopes).slice(0, 8)) {
    expect(dispose).not.toHaveBeenCalled();
    renderer.setPreset(createMandelboxPreset({ formulas: [{ id }] }), createFullViewport(FRAME));
    expect(renderer.renderFrame()).toEqual({ isFinished: false, activity: 'Compiling the shader' });
    expect(await renderer.framebuffer.read()).toEqual(pixels);
    expect(renderer.material).toBe(material);
  }
  expect(dispose).toHaveBeenCalledOnce();
});

test('a shape whose steps per estimate exceed the limit is rejected', async () => {
  const preset = createMandelboxPreset({
    formulas: [{ id: 'translate', count: 100 }, { id: 'menger' }],
    iterations: 5000,
  });
  await expect(harness.renderDepths(preset, FRAME)).rejects.toThrow(/^iterations: .* the limit is/);
});

test('renderFrame converges to the same framebuffer as renderToCompletion', async () => {
  const exported = await harness.renderPixels(face, createFullViewport(FRAME, 3));
  harness.renderer.setPreset(createMandelboxPreset(), createFullViewport(FRAME, 3));
  harness.renderer.renderFrame();
  harness.renderer.setPreset(face, createFullViewport(FRAME, 3));
  await vi.waitUntil(() => harness.renderer.renderFrame().isFinished, { timeout: 120_000, interval: 5 });
  expect(await harness.renderer.framebuffer.read()).toEqual(exported);
});

describe('Reprojector', () => {
  const viewport = createFullViewport(FRAME);
  const omitCounts = (pixels) => pixels.filter((_, index) => index % 4 < 3);
  let reprojector;
  beforeAll(() => void (reprojector = new Reprojector(harness.renderer.tileRenderer)));
  afterAll(() => reprojector.dispose());

  const motions = {
    rotation: (camera) => rotateCamera(camera, createYawPitchRoll(camera, new Vector3(0, 1, 0), 0.06, 0.04, 0.03)),
    translation: (camera) => ({ ...camera, position: ['6.58', '2.13', '3.24'] }),
    'rotation with a change of near': (camera) =>
      motions.rotation(placeCameraAtNearPlane(getNearPlaneCentre(camera), { ...camera, near: 0.2 })),
  };

  test.for([
    ['rotation', { lens: 'pinhole' }],
    ['translation', { lens: 'pinhole' }],
    ['translation', { lens: 'common', near: 0.3 }],
    ['rotation with a change of near', { lens: 'panorama', near: 0.3 }],
  ])('follows a %s with %o', async ([motion, lens]) => {
    const { framebuffer } = harness.renderer;
    const before = { ...face, shading: 'headlight', camera: { ...face.camera, ...lens } };
    const after = { ...before, camera: motions[motion](before.camera) };
    const history = await harness.renderPixels(before, { ...viewport, samples: 3 });
    const expected = omitCounts(await harness.renderPixels(after, { ...viewport, samples: 3 }));
    async function measureError(previous) {
      framebuffer.pixels.write(history);
      const quality = { effects: 'all', scale: 0.75, reprojectedScale: 1 };
      reprojector.renderFrame(resolveView3D(previous, FRAME), resolveView3D(after, FRAME), quality);
      return computeMeanAbsoluteError(omitCounts(await framebuffer.read()), expected);
    }
    const [error, uncompensatedError] = [await measureError(before), await measureError(after)];
    expect(error).toBeLessThan(0.6 * uncompensatedError);
  });

  test('accumulates the jittered frames of a static view towards its full resolution', async () => {
    const { framebuffer } = harness.renderer;
    const preset = { ...face, shading: 'headlight' };
    const view = resolveView3D(preset, FRAME);
    const expected = omitCounts(await harness.renderPixels(preset, { ...viewport, samples: 4 }));
    framebuffer.pixels.write(new Float32Array(4 * FRAME.width * FRAME.height));
    const errors = [];
    for (let frame = 0; frame < 12; frame++) {
      reprojector.renderFrame(view, view, { effects: 'all', scale: 0.5, reprojectedScale: 1 });
      errors.push(computeMeanAbsoluteError(omitCounts(await framebuffer.read()), expected));
    }
    expect(errors.at(-1)).toBeLessThan(0.72 * errors[0]);
  });

  test('material draws the framebuffer, after a release and at each size', async () => {
    const view = resolveView3D(face, { width: 128, height: 80 });
    await harness.renderPixels(face, { ...createFullViewport(view.frame), tile: { x: 0, y: 0, width: 8, height: 8 } });
    reprojector.releaseBuffers();
    for (const reprojectedScale of [0.75, 1, 0.5]) {
      reprojector.renderFrame(view, view, { effects: 'none', scale: 0.5, reprojectedScale });
      const { framebuffer } = harness.renderer;
      const [drawn, stored] = [
        await harness.drawMaterial(reprojector.material, framebuffer.size),
        await framebuffer.read(),
      ];
      expect(computeMeanAbsoluteError(omitCounts(drawn), omitCounts(stored))).toBeLessThan(0.002);
    }
  });
});

test('the screen material compiles once the view has converged, and renders the next camera motion', async () => {
  const renderer = createMandelboxRenderer(harness.host);
  onTestFinished(() => renderer.dispose());
  vi.spyOn(renderer.tileRenderer.frameBudget, 'getBudget').mockReturnValue(1e9);
  const compileMaterial = vi.spyOn(harness.host.gpuRenderer, 'compileAsync').mockResolvedValueOnce();
  const { material } = await renderer.tileRenderer.shaderCache.compile(resolveView3D(face, FRAME));
  async function renderMotionFrame() {
    renderer.setPreset(face, createFullViewport(FRAME));
    await vi.waitUntil(() => renderer.tileRenderer.frameBudget.isIdle, { timeout: 120_000, interval: 5 });
    renderer.renderFrame();
  }
  await renderMotionFrame();
  await renderMotionFrame();
  expect(compileMaterial).not.toHaveBeenCalled();
  await vi.waitUntil(() => renderer.renderFrame().isFinished, { timeout: 120_000, interval: 5 });
  expect(compileMaterial).not.toHaveBeenCalled();
  await vi.waitFor(() => expect(compileMaterial).toHaveBeenCalledOnce(), { timeout: 120_000, interval: 5 });
  await renderMotionFrame();
  expect(renderer.material).toBe(material);
});

test('the screen material matches the compute kernel', async () => {
  const { gpuRenderer } = harness.host;
  const frame = { width: 64, height: 40 };
  const computed = await harness.renderPixels(face, createFullViewport(frame));
  const raymarcher = await harness.renderer.tileRenderer.shaderCache.compile(resolveView3D(face, frame));
  gpuRenderer.compute(raymarcher.getPrepasses(createFullFrameDispatch(frame)));
  const linear = await harness.drawMaterial(raymarcher.material, frame);
  expect(computeMeanAbsoluteError(linear, computed)).toBeLessThan(0.002);
});

test('a Mandelbulb is hit from a distance of 300', async () => {
  const camera = { position: ['0', '0', '300'], quaternion: [0, 0, 0, 1], fov: 2 };
  const depths = await harness.renderDepths(createMandelboxPreset({ formulas: [{ id: 'mandelbulb' }], camera }), {
    width: 33,
    height: 33,
  });
  expect(depths[16 * 33 + 16]).toBeGreaterThan(298.5);
  expect(depths[16 * 33 + 16]).toBeLessThan(299.5);
});
