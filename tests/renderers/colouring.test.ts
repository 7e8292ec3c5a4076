import { readFileSync } from 'node:fs';
import { encode } from 'fast-png';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { zoomAbout } from '../../src/camera/navigation.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { createMandelbrotRenderer } from '../../src/renderers/mandelbrot/renderer.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { computeMeanAbsoluteError } from '../support/exporter.ts';
import { openTestHost } from '../support/gpu.ts';
import { loadFixture } from '../support/mandelbrot-oracle.ts';

let host, renderer;
beforeAll(async () => (renderer = createMandelbrotRenderer((host = await openTestHost()))));
afterAll(() => renderer.dispose());

const FRAME = { width: 64, height: 36 };
const FLAT = { relief: { strength: 0 } };
const COLOURING_NAMES = ['bands', 'smooth', 'distance', 'relief', 'square-tiling', 'ring'];

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const loadPreset = (name) => loadFixture(`${name}.json`).preset;

/** A black-white-black cycle, so that a pixel's grey level encodes its palette position. */
const palette = {
  blend: 'srgb',
  stops: [
    { position: 0, colour: '#000000' },
    { position: 0.5, colour: '#ffffff' },
  ],
};

const encodeSrgb = (linear) => (linear < 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
const computeMean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const computeMeanDeviation = (values) =>
  computeMeanAbsoluteError(values, Array(values.length).fill(computeMean(values)));

/** Returns each pixel's sRGB colour, from 0 to 1. */
async function renderColours(parameters, frame = FRAME, samples = 1) {
  renderer.setPreset(createPreset('mandelbrot', parameters), createFullViewport(frame, samples));
  await renderer.renderToCompletion();
  const linear = await renderer.framebuffer.read();
  return Array.from({ length: linear.length / 4 }, (_, pixel) =>
    Array.from(linear.subarray(4 * pixel, 4 * pixel + 3), encodeSrgb),
  );
}

const renderGreys = async (...args) => (await renderColours(...args)).map(([, green]) => green);

/** Returns the indices of the pixels that are not in the last column. */
const getPixelsWithRightNeighbour = (length) =>
  [...Array(length).keys()].filter((pixel) => (pixel + 1) % FRAME.width !== 0);

test.each([2, 3])('at power %i, the smooth count and its colour are continuous across bands', async (power) => {
  const parameters = {
    formula: { power },
    view: { re: '0.5', im: '0.8', radius: '0.35' },
    maxIterations: 100,
    palette,
  };
  const look = { ...FLAT, fit: false, transfer: 'linear', density: 5 };
  const banded = await renderGreys({ ...parameters, look: { ...look, smooth: false } });
  const greys = await renderGreys({ ...parameters, look });
  const { iterations, smooth, distance } = await renderer.readRaw();
  const edges = getPixelsWithRightNeighbour(greys.length).filter(
    (pixel) => iterations[pixel] !== iterations[pixel + 1] && Math.min(distance[pixel], distance[pixel + 1]) > 8,
  );
  expect(edges.length).toBeGreaterThan(30);
  for (const pixel of edges) {
    // The count's gradient is 1 / (d ln p), and one iteration changes the grey level by 0.1.
    const maxSlope = 1.05 / (Math.min(distance[pixel], distance[pixel + 1]) * Math.log(power));
    expect(Math.abs(smooth[pixel + 1] - smooth[pixel])).toBeLessThan(maxSlope);
    expect(Math.abs(greys[pixel + 1] - greys[pixel])).toBeLessThan(maxSlope / 10 + 0.002);
  }
  expect(computeMean(edges.map((pixel) => Math.abs(banded[pixel + 1] - banded[pixel])))).toBeGreaterThan(0.08);
});

test.each([
  ['linear', (count) => count / 100],
  ['square-root', (count) => Math.sqrt(count) / 10],
  ['logarithm', Math.log],
])('with fit off, the %s transfer curve maps each count to its palette position', async (transfer, toPaletteCycles) => {
  const look = { ...FLAT, fit: false, transfer, density: 3, offset: 0.2 };
  const greys = await renderGreys({ ...loadPreset('04-julia-island-1e-14'), palette, look });
  const { smooth } = await renderer.readRaw();
  const expected = [...smooth].map((count) =>
    count < 0 ? 0 : 1 - Math.abs(2 * ((3 * toPaletteCycles(count) + 0.2) % 1) - 1),
  );
  expect(Math.max(...greys.map((grey, pixel) => Math.abs(grey - expected[pixel])))).toBeLessThan(0.005);
});

test('the distance transfer curve matches the Kalles Fraktaler function of the count gradient', async () => {
  const look = { ...FLAT, transfer: 'distance' };
  const greys = await renderGreys({
    view: { re: '0.5', im: '0.8', radius: '0.35' },
    maxIterations: 100,
    palette,
    look,
  });
  const { smooth, distance } = await renderer.readRaw();
  const errors = greys.flatMap((grey, pixel) => {
    const [dx, dy] = [1, FRAME.width].map((step) => (smooth[pixel + step] - smooth[pixel - step]) / 2);
    const index = Math.log(1 + (Math.hypot(dx, dy) * Math.sqrt(8) * FRAME.width) / 640);
    const isInner = (pixel + 1) % FRAME.width > 1 && distance[pixel] > 6 && Number.isFinite(index);
    return isInner ? [Math.abs(grey - index / 5)] : [];
  });
  expect(errors.length).toBeGreaterThan(300);
  expect(Math.max(...errors)).toBeLessThan(0.002);
});

test.each(['01-home', '07-needle-minibrot-3e-41'])(
  'in %s, slope shading is brightest when lightAngle equals the exact normal angle',
  async (name) => {
    const fixture = loadFixture(`${name}.json`);
    const renders = [];
    for (const lightAngle of [0, 90, 180, 270]) {
      const relief = { strength: 1, gloss: 0, width: 10_000, lightHeight: 80, lightAngle };
      const look = { paletteOpacity: 0, paper: '#808080', relief };
      renders.push(await renderGreys({ ...fixture.preset, maxIterations: 1500, look }, { width: 256, height: 144 }));
    }
    const samples = fixture.samples.filter(({ stable, n, de }) => stable && n !== null && n < 1500 && de > 0.01);
    expect(samples.length).toBeGreaterThan(50);
    for (const { x, y, angle } of samples) {
      const [right, top, left, bottom] = renders.map((greys) => greys[256 * y + x]);
      expect(Math.cos(Math.atan2(top - bottom, right - left) - angle)).toBeGreaterThan(0.9995);
    }
  },
);

test('distance lines are ink within lineWidth of the set, and paper beyond twice that', async () => {
  const look = { ...FLAT, paletteOpacity: 0, paper: '#ffffff', distance: { lines: 1, lineWidth: 50 } };
  const greys = await renderGreys({ look, maxIterations: 100 });
  const widths = [...(await renderer.readRaw()).distance].map((pixels) => pixels / (0.05 * FRAME.height));
  const inkGreys = greys.filter((_, pixel) => widths[pixel] < 0.3);
  const paperGreys = greys.filter((_, pixel) => widths[pixel] > 2);
  expect(Math.min(inkGreys.length, paperGreys.length)).toBeGreaterThan(20);
  expect(Math.max(...inkGreys)).toBeLessThan(0.05);
  expect(Math.min(...paperGreys)).toBeGreaterThan(0.999);
});

test.each([
  ['square-tiling', 'fish'],
  ['ring', 'braid'],
])('%s mapping of %s at 1 sample matches 64 samples', async (mapping, source) => {
  const look = { ...FLAT, paletteOpacity: 0, paper: '#203040', picture: { mapping, source } };
  const preset = { view: { re: '-0.1', im: '1.25', radius: '0.25' }, maxIterations: 200, look };
  const singleSample = await renderGreys(preset);
  const { distance } = await renderer.readRaw();
  const supersampled = await renderGreys(preset, FRAME, 64);
  const selectNearSet = (greys) => greys.filter((_, pixel) => distance[pixel] > 0.1 && distance[pixel] < 1.5);
  expect(computeMeanAbsoluteError(singleSample, supersampled)).toBeLessThan(computeMeanDeviation(supersampled) / 3);
  expect(selectNearSet(singleSample).length).toBeGreaterThan(20);
  expect(computeMeanAbsoluteError(selectNearSet(singleSample), selectNearSet(supersampled))).toBeLessThan(0.02);
});

test('a custom texture converges to its linear RGB mean near the set', async () => {
  const data = Uint8Array.from({ length: 64 * 64 }, (_, pixel) => (pixel % 64 < 32 ? 0 : 255));
  const png = encode({ width: 64, height: 64, channels: 1, data });
  const picture = { mapping: 'square-tiling', source: `data:image/png;base64,${png.toBase64()}` };
  const greys = await renderGreys({ look: { ...FLAT, picture }, maxIterations: 100 });
  const { distance } = await renderer.readRaw();
  const nearGreys = greys.filter((_, pixel) => distance[pixel] > 0 && distance[pixel] < 0.3);
  expect(nearGreys.length).toBeGreaterThan(20);
  for (const grey of nearGreys) expect(grey).toBeCloseTo(encodeSrgb(0.5), 1);
  expect([Math.min(...greys.filter((_, pixel) => distance[pixel] > 0)), Math.max(...greys)]).toEqual([
    0,
    expect.closeTo(1, 3),
  ]);
});

describe('the interior colour', () => {
  const [cardioid, secondCardioid, disc] = [43, 45, 28].map((x) => 17 * FRAME.width + x);
  const renderInterior = (interior) =>
    renderColours({ view: { re: '-0.75', im: '0', radius: '1.25' }, look: { interior } });

  test('is black by default', async () => {
    expect((await renderInterior({}))[disc]).toEqual([0, 0, 0]);
  });

  test('is interior.colour when that is set', async () => {
    expect((await renderInterior({ colour: '#ff0000' }))[disc]).toEqual([expect.closeTo(1), 0, 0]);
  });

  test('depends only on the period with interior.byPeriod', async () => {
    const colours = await renderInterior({ byPeriod: true });
    expect(colours[cardioid]).toEqual(colours[secondCardioid]);
    expect(computeMeanAbsoluteError(colours[cardioid], colours[disc])).toBeGreaterThan(0.1);
  });
});

test('a change of colouring dispatches only the autoRange and colour passes', async () => {
  const compute = vi.spyOn(host.gpuRenderer, 'compute');
  const getDispatchedNames = () => new Set(compute.mock.calls.flat(2).map(({ name }) => name));
  let previous = await renderGreys(readJson('public/looks/ring.json'));
  expect([...getDispatchedNames()].join()).toMatch(/iterate/);
  for (const name of COLOURING_NAMES) {
    compute.mockClear();
    const greys = await renderGreys(readJson(`public/looks/${name}.json`));
    expect(getDispatchedNames()).toEqual(new Set(['autoRange', 'colour']));
    expect(computeMeanAbsoluteError(greys, previous)).toBeGreaterThan(0.1);
    previous = greys;
  }
  compute.mockRestore();
});

test.each(['02-seahorse-1e-5', '07-needle-minibrot-3e-41', '08-rings-1e-100', '11-star-2e-1000', '15-ship-1e-50'])(
  'under the default density, %s has a mean deviation above 0.1 and a mean step below 0.1',
  async (name) => {
    const greys = await renderGreys({ ...loadPreset(name), palette, look: FLAT });
    const { distance } = await renderer.readRaw();
    const exteriorPixels = getPixelsWithRightNeighbour(greys.length).filter((pixel) => distance[pixel] > 0.5);
    const step = computeMean(exteriorPixels.map((pixel) => Math.abs(greys[pixel + 1] - greys[pixel])));
    // Uniform noise has a mean deviation of 1/4, and a mean step of 1/3.
    expect(computeMeanDeviation(greys)).toBeGreaterThan(0.1);
    expect(step).toBeLessThan(0.1);
  },
);

test.each(['02-seahorse-1e-5', '11-star-2e-1000', '15-ship-1e-50'])(
  'during a zoom in %s, auto-range changes the colour of a fixed point smoothly',
  async (name) => {
    const start = loadPreset(name);
    const greys = [];
    for (let step = 0; step < 12; step++) {
      // The zoom is about the centre of the first of two pixels, which therefore samples the same point throughout.
      const view = zoomAbout(start.view, 2 ** (step / 60), [-1, 0]);
      const look = { ...FLAT, density: 0.25, offset: 0.1 };
      greys.push((await renderGreys({ ...start, view, palette, look }, { width: 2, height: 1 }))[0]);
    }
    const secondDifferences = greys.slice(2).map((grey, index) => Math.abs(grey - 2 * greys[index + 1] + greys[index]));
    expect(new Set(greys).size).toBeGreaterThan(1);
    expect(Math.max(...secondDifferences)).toBeLessThan(0.5 / 255);
  },
);

test('slope shading on the real axis is the mean of its values on both sides', async () => {
  const look = { paletteOpacity: 0, paper: '#808080', relief: { strength: 1, width: 10_000 } };
  for (const re of ['-3', '1.5']) {
    const greys = await renderGreys({ view: { re, radius: '0.01' }, look }, { width: 1, height: 3 });
    expect(greys[1]).toBeCloseTo((greys[0] + greys[2]) / 2, 2);
  }
});
