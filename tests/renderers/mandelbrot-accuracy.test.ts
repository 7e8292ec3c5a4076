import { readdirSync, readFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { PixelStatus } from '../../src/materials/mandelbrot/result.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { createMandelbrotRenderer } from '../../src/renderers/mandelbrot/renderer.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { openTestHost } from '../support/gpu.ts';
import { computeMatchRatios, loadFixture, computeExpectedSample } from '../support/mandelbrot-oracle.ts';

const SMALL_FRAME = { width: 32, height: 18 };

let renderer;
beforeAll(async () => {
  renderer = createMandelbrotRenderer(await openTestHost());
  return () => renderer.dispose();
});

async function renderRaw(preset, frame) {
  renderer.reset();
  renderer.setPreset(preset, createFullViewport(frame));
  await renderer.renderToCompletion();
  return renderer.readRaw();
}

function expectMatchingSamples(raw, frame, samples) {
  const { counts, distances } = computeMatchRatios(raw, frame.width, samples);
  expect(counts).toBeGreaterThanOrEqual(0.98);
  expect(distances).toBeGreaterThanOrEqual(0.95);
}

const computeScatteredSamples = (preset) =>
  Array.from({ length: 24 }, (_, k) =>
    computeExpectedSample(preset, SMALL_FRAME, (7 * k + 3) % SMALL_FRAME.width, (5 * k + 1) % SMALL_FRAME.height),
  );

test.each(readdirSync('tests/fixtures/deep-zoom'))('%s agrees with GMP', async (file) => {
  const { preset, frame, samples } = loadFixture(file);
  expectMatchingSamples(await renderRaw(preset, frame), frame, samples);
});

const deepViews = JSON.parse(readFileSync('tests/fixtures/deep-views.json', 'utf8'));

test.each(Object.keys(deepViews))('%s agrees with BigInt, normals included', async (name) => {
  const preset = createPreset('mandelbrot', deepViews[name]);
  const samples = computeScatteredSamples(preset);
  expectMatchingSamples(await renderRaw(preset, SMALL_FRAME), SMALL_FRAME, samples);

  const distantSamples = samples.filter(({ stable, de }) => stable && de > 0.05);
  expect(distantSamples).not.toHaveLength(0);
  const results = await renderer.readPixelResults(distantSamples.map(({ x, y }) => [x, y]));
  const cosines = distantSamples.map(({ angle }, k) => Math.cos(angle - 2 * Math.PI * results[k].normalAngle));
  expect(Math.min(...cosines)).toBeGreaterThan(0.99);
});

test.each([
  ['the narrow gate at the cusp', { view: { re: '0.2500001', im: '0', radius: '1e-12' }, maxIterations: 20_000 }],
  [
    'a small escape radius, on the needle',
    { view: { re: '-2', im: '0', radius: '1e-20' }, maxIterations: 200, escapeRadius: 2.5 },
  ],
  ['a view far outside', { view: { re: '100', im: '30', radius: '10' }, maxIterations: 20 }],
])('%s is not classified as interior', async (_, parameters) => {
  const preset = createPreset('mandelbrot', parameters);
  const samples = computeScatteredSamples(preset).map((sample) => ({
    ...sample,
    de: preset.escapeRadius > 4 ? sample.de : 1,
  }));
  expect(computeMatchRatios(await renderRaw(preset, SMALL_FRAME), SMALL_FRAME.width, samples).counts).toBe(1);
});

test.each([
  [1, { re: '-0.2', im: '0.3', radius: '0.05' }],
  [3, { re: '-0.12', im: '0.74', radius: '0.02' }],
  [4, { re: '-1.31', im: '0.01', radius: '0.01' }],
  [35, { ...loadFixture('07-needle-minibrot-3e-41.json').preset.view, radius: '1e-42' }],
])('interior points report period %i', async (period, view) => {
  await renderRaw(createPreset('mandelbrot', { view, maxIterations: 2 ** 31 - 1 }), SMALL_FRAME);
  const results = await renderer.readPixelResults([
    [3, 3],
    [16, 9],
    [28, 12],
  ]);
  for (const result of results) expect(result).toMatchObject({ status: PixelStatus.interior, count: period });
});

test.each([
  [1, '0'],
  [2, '-1'],
])('a Julia set whose cycle passes through zero reports period %i', async (period, re) => {
  await renderRaw(
    createPreset('mandelbrot', { julia: { re, im: '0' }, view: { re: '0', radius: '0.2' } }),
    SMALL_FRAME,
  );
  const row = await renderer.readPixelResults(Array.from({ length: SMALL_FRAME.width }, (_, x) => [x, 3]));
  expect(new Set(row.map(({ count }) => count))).toEqual(new Set([period]));
});

test.each(['05-early-escape-3e-23.json', '06-spirals-1e-30.json', '10-underflow-1e-308.json'])(
  'automatic iterations leave no false interior in %s',
  async (file) => {
    const { preset } = loadFixture(file);
    const countUndecided = async (maxIterations) =>
      (await renderRaw({ ...preset, maxIterations }, SMALL_FRAME)).iterations.filter((count) => count < 0).length;
    const automaticCount = await countUndecided('auto');
    expect(automaticCount).toBeLessThanOrEqual((await countUndecided(16 * renderer.limit)) + 1);
  },
);

test('a view beyond MAX_LIMB_ORBIT_BITS matches the self-similarity at c = i', async () => {
  // Around c = i the set repeats every two iterations, scaled by 4 + 4i, and (4 + 4i)⁸ = 2²⁰.
  const createPresetAtRadius = (radius) =>
    createPreset('mandelbrot', { view: { re: '0', im: '1', radius }, maxIterations: 300_000 });
  const [deep, deeper] = [
    await renderRaw(createPresetAtRadius('1.048576e-5994'), SMALL_FRAME),
    await renderRaw(createPresetAtRadius('1e-6000'), SMALL_FRAME),
  ];
  const errors = deep.smooth.map((count, index) => Math.abs(deeper.smooth[index] - count - 16));
  expect(errors.filter((error) => error < 0.01).length).toBeGreaterThan(0.98 * errors.length);
});

test('computeAutoSkew reduces the anisotropy of the normals in a Burning Ship view', async () => {
  const measureAnisotropy = async (preset) => {
    await renderRaw(preset, SMALL_FRAME);
    const pixels = Array.from({ length: 32 * 18 }, (_, k) => [k % 32, k >> 5]);
    const angles = (await renderer.readPixelResults(pixels)).map(({ normalAngle }) => 4 * Math.PI * normalAngle);
    return (
      Math.hypot(...[Math.cos, Math.sin].map((f) => angles.reduce((sum, angle) => sum + f(angle), 0))) / angles.length
    );
  };
  const ship = createPreset('mandelbrot', deepViews['a stretched Burning Ship']);
  const unstretched = { ...ship, view: { ...ship.view, stretch: 0 } };
  const before = await measureAnisotropy(unstretched);
  const after = await measureAnisotropy({ ...ship, view: { ...ship.view, ...(await renderer.computeAutoSkew()) } });
  expect(after).toBeLessThan(0.7 * before);
});

test('computeAutoSkew returns no stretch for the Mandelbrot set', async () => {
  await renderRaw(createPreset('mandelbrot', { view: { re: '0', im: '1', radius: '1e-9', stretch: 2 } }), SMALL_FRAME);
  expect(await renderer.computeAutoSkew()).toEqual({ stretch: 0, stretchAngle: 0 });
});
