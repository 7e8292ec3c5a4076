import { encode } from 'fast-png';
import { beforeAll, expect, test } from 'vitest';
import { panTo } from '../../src/camera/navigation.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { createMandelbrotRenderer } from '../../src/renderers/mandelbrot/renderer.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import deepViews from '../fixtures/deep-views.json' with { type: 'json' };
import { openTestHost } from '../support/gpu.ts';
import { loadFixture } from '../support/mandelbrot-oracle.ts';
import { computeExpectedStatistic } from '../support/statistic-oracle.ts';

const FRAME = { width: 32, height: 18 };
const SHALLOW = { view: { re: '-0.74', im: '0.2', radius: '0.05' }, maxIterations: 300 };

let renderer;
beforeAll(async () => {
  renderer = createMandelbrotRenderer(await openTestHost());
  return () => renderer.dispose();
});

async function renderPreset(parameters, viewport = createFullViewport(FRAME)) {
  const preset = createPreset('mandelbrot', parameters);
  renderer.setPreset(preset, viewport);
  await renderer.renderToCompletion();
  return preset;
}

test.each(['stripe-1e-4.json', 'stripe-1e-50.json'])('the stripe average agrees with %s', async (file) => {
  const { preset, frame, samples } = loadFixture(`../orbit-statistics/${file}`);
  const tile = { x: 0, y: 0, width: frame.width, height: 32 };
  await renderPreset(preset, { frame, tile, samples: 1 });
  const { statistic } = await renderer.readRaw();
  const errors = samples
    .filter(({ y, de, stable }) => y < tile.height && stable && de > 0.5)
    .map(({ x, y, statistic: expected }) => Math.abs(statistic[y * tile.width + x] - expected));
  expect(errors.length).toBeGreaterThan(15);
  expect(Math.max(...errors)).toBeLessThan(0.002);
});

/** Transparent at its edges, and more opaque towards the top right. */
const getAlpha = (x, y) => ((1 - x * x) * (1 - y * y) * (4 + x + 2 * y)) / 7;

function createTrapImage(size = 256) {
  const data = new Uint8Array(4 * size * size).fill(255);
  const toCoordinate = (index) => (2 * index + 1) / size - 1;
  for (let index = 0; index < size * size; index++)
    data[4 * index + 3] = Math.round(
      255 * getAlpha(toCoordinate(index % size), -toCoordinate(Math.floor(index / size))),
    );
  return `data:image/png;base64,${encode({ width: size, height: size, data, channels: 4 }).toBase64()}`;
}

const AT_I = { view: { re: '0', im: '1', radius: '1e-300' }, maxIterations: 2000 };
const TRAP = { centre: [-0.3, 0.4], angle: 25, radius: 0.7, width: 0.3, memory: 12 };

test.each([
  ['a stripe average whose window is within BLA steps', { ...AT_I, orbitStatistic: { density: 2.5, memory: 100 } }],
  [
    'a stripe average beside a minibrot',
    { ...loadFixture('07-needle-minibrot-3e-41.json').preset, maxIterations: 2000, orbitStatistic: { memory: 1000 } },
  ],
  [
    'the triangle inequality of a hybrid',
    { ...deepViews['a hybrid of powers 3 and 2, with a count of 5'], orbitStatistic: { kind: 'triangle', memory: 20 } },
  ],
  ['a point trap in a Julia set', { ...deepViews['a cubic Julia set'], orbitStatistic: { ...TRAP, kind: 'point' } }],
  [
    'a cross trap in a Burning Ship',
    { ...deepViews['a stretched Burning Ship'], orbitStatistic: { ...TRAP, kind: 'cross' } },
  ],
  ['a ring trap in the exact engine', { ...SHALLOW, engine: 'exact', orbitStatistic: { ...TRAP, kind: 'ring' } }],
  ['an image trap', { ...SHALLOW, orbitStatistic: { ...TRAP, kind: 'image', source: createTrapImage() } }],
])('%s agrees with its definition', async (_, parameters) => {
  const preset = await renderPreset(parameters);
  const { statistic, distance } = await renderer.readRaw();
  const indices = [...distance.keys()].filter((index) => distance[index] > 0.2 && index % 13 === 0).slice(0, 10);
  const errors = indices.map((index) => {
    const [x, y] = [index % FRAME.width, Math.floor(index / FRAME.width)];
    return Math.abs(statistic[index] - computeExpectedStatistic(preset, FRAME, x, y, getAlpha));
  });
  expect(errors.length).toBeGreaterThan(4);
  expect(Math.max(...errors)).toBeLessThan(0.005);
});

const STRIPES = { ...SHALLOW, orbitStatistic: { memory: 8 } };

async function renderColours(parameters, viewport) {
  await renderPreset(parameters, viewport);
  return renderer.framebuffer.read();
}

test('a statistic leaves the counts unchanged, and is −1 where no point escapes', async () => {
  await renderPreset(SHALLOW);
  const plain = await renderer.readRaw();
  await renderPreset(STRIPES);
  const { iterations, statistic } = await renderer.readRaw();
  expect(plain).not.toHaveProperty('statistic');
  expect(iterations).toEqual(plain.iterations);
  expect(iterations).toContain(-1);
  expect(Array.from(statistic, (value) => value === -1)).toEqual(Array.from(iterations, (count) => count === -1));
});

test.each([
  { opacity: 0.5 },
  { blend: 'multiply' },
  { blend: 'screen' },
  { usesPalette: true },
  { fit: false },
  { contrast: -1 },
  { relief: 1 },
])('%j recolours the image without iterating', async (change) => {
  const before = await renderColours(STRIPES);
  const { jobController } = renderer.iterationBuffer;
  const after = await renderColours({ ...STRIPES, orbitStatistic: { ...STRIPES.orbitStatistic, ...change } });
  expect(after).not.toEqual(before);
  expect(jobController.signal.aborted).toBe(false);
});

test('a layer of opacity 0 gives the plain image', async () => {
  const expected = await renderColours(SHALLOW);
  const actual = await renderColours({ ...SHALLOW, orbitStatistic: { opacity: 0 } });
  expect([...actual]).toEqual(Array.from(expected, (value) => expect.closeTo(value, 3)));
});

test('the fit centres the levels of a statistic with a narrow range, and spreads them', async () => {
  const look = { relief: { strength: 0 } };
  const colours = await renderColours({ ...AT_I, look, orbitStatistic: { blend: 'normal', memory: 300 } });
  const levels = colours
    .filter((_, index) => index % 4 === 0)
    .map(Math.sqrt)
    .toSorted();
  const getQuantile = (fraction) => levels[Math.floor(fraction * levels.length)];
  expect(Math.abs(getQuantile(0.5) - 0.5)).toBeLessThan(0.1);
  expect(getQuantile(0.9) - getQuantile(0.1)).toBeGreaterThan(0.35);
});

test('a pan keeps the statistic of each reused pixel', async () => {
  const { view } = await renderPreset(STRIPES);
  const before = await renderer.readRaw();
  await renderPreset({ ...STRIPES, view: panTo(view, [(2 * 5) / FRAME.height, 0]) });
  const after = await renderer.readRaw();
  const getColumns = ({ statistic }, start) =>
    statistic.filter(
      (_, index) => (index % FRAME.width) - start >= 0 && (index % FRAME.width) - start < FRAME.width - 5,
    );
  expect(getColumns(after, 0)).toEqual(getColumns(before, 5));
});

test('a supersampled tile with a statistic’s relief equals that part of the whole image', async () => {
  const parameters = { ...STRIPES, orbitStatistic: { memory: 8, relief: 1 } };
  renderer.reset();
  const whole = await renderColours(parameters, createFullViewport(FRAME, 3));
  renderer.reset();
  const tile = { x: 0, y: 7, width: FRAME.width, height: 5 };
  const part = await renderColours(parameters, { frame: FRAME, tile, samples: 3 });
  expect(part).toEqual(whole.slice(4 * FRAME.width * tile.y, 4 * FRAME.width * (tile.y + tile.height)));
});
