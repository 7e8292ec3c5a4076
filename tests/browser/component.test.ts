import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { build } from 'vite';
import { afterAll, expect, test } from 'vitest';
import { writeJsx } from '../../src/formats/jsx.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { computeMismatchRatio, openStudio } from '../support/browser.ts';

const { renderImage } = await import(new URL('../../dist/cli/node.js', import.meta.url).href);

const outDir = mkdtempSync(join(tmpdir(), 'fractal-studio-'));
afterAll(() => rmSync(outDir, { recursive: true }));
await build({
  root: join(import.meta.dirname, 'component-page'),
  base: './',
  configFile: false,
  logLevel: 'error',
  worker: { format: 'es', rolldownOptions: { output: { codeSplitting: false } } },
  // Vite copies its preload function as source text, which Vitest has rewritten.
  build: { outDir, minify: false, modulePreload: false },
});

const SIZE = { width: 64, height: 48 };
const CAMERA = { position: [0, 0, 5], fov: 45 };
const RED = [255, 0, 0, 255];

const createBall = (radius) => ({
  version: 1,
  scene: 'mandelbox',
  shading: 'headlight',
  distanceFunction: {
    code: 'const radius = 1.0; // slider 0 to 2\nfn estimate(p: vec3f) -> f32 { return length(p) - radius; }',
    values: { radius },
  },
});

async function openScene(children, camera = CAMERA, expectedErrors = []) {
  const { page } = await openStudio(undefined, { privateProfile: { directory: outDir }, expectedErrors });
  const show = (scene) => page.evaluate((args) => showScene(...args), [scene, camera]);
  async function readImage() {
    const dataUrl = await page.evaluate(() => readCanvas());
    return decode(Buffer.from(dataUrl.split(',')[1], 'base64'));
  }
  /** One character per pixel of the middle row: r for red, # for the fractal, and a dot for nothing. */
  async function readRow() {
    const { data } = await readImage();
    const pixels = Array.from({ length: 64 }, (_, x) => data.slice(4 * (24 * 64 + x), 4 * (24 * 64 + x + 1)));
    return pixels.map((pixel) => (String(pixel) === String(RED) ? 'r' : pixel[3] ? '#' : '.')).join('');
  }
  await show(children);
  return { page, show, readImage, readRow };
}

test('a box is half hidden by the fractal', async () => {
  const { readRow } = await openScene([
    ['Fractal', { preset: createBall(0.5), scale: 2, rotation: [1, 2, 3], allowCode: true }],
    ['mesh', { 'position-z': 0.8, scale: [3, 0.5, 0.01] }, ['boxGeometry'], ['meshBasicMaterial', { color: 'red' }]],
  ]);
  // The ball, of radius 1, crosses z = 0.8 at x = ±0.6, and the box ends at ±1.5: 8.3 and 20.7 pixels from the centre.
  await expect.poll(readRow).toMatch(/^\.{11,12}#?r{11,13}#{16,18}r{11,13}#?\.{11,12}$/);
});

test('two fractals share a canvas, a changed prop compiles nothing, and unmounting frees their buffers', async () => {
  const createScene = (radius) =>
    [-1.5, 1.5].map((x) => ['Fractal', { preset: createBall(x < 0 ? 0.4 : radius), 'position-x': x, allowCode: true }]);
  const { page, show, readRow } = await openScene(createScene(0.4));
  const readUsage = () => page.evaluate(() => [gpuUsage.pipelineCount, gpuUsage.storageBuffers.size]);
  await expect.poll(readRow).toMatch(/^\.+#{9,11}\.+#{9,11}\.+$/);
  const [pipelineCount, bufferCount] = await readUsage();
  expect(bufferCount).toBeGreaterThan(0);

  await show(createScene(0.8));
  await expect.poll(readRow).toMatch(/^\.+#{9,11}\.+#{19,22}\.+$/);
  await show([]);
  await expect.poll(readUsage).toEqual([pipelineCount, 0]);
});

test.for([
  createPreset('mandelbrot', { samples: 1, view: { re: '-0.1', im: '0.8', radius: '0.3' } }),
  createPreset('mandelbox', { samples: 1, iterations: 6 }),
])('the JSX of a $scene view draws what renderImage does', async (preset) => {
  const jsx = writeJsx(preset);
  const [copied, camera] = [/preset = (.*?);\n/s, /camera=\{(.*)\}>/].map((pattern) =>
    JSON.parse(pattern.exec(jsx)?.[1] ?? '{}'),
  );
  const [{ readImage }, expected] = await Promise.all([
    openScene([['Fractal', { preset: copied, background: true }]], camera),
    renderImage(preset, SIZE),
  ]);
  await expect.poll(async () => computeMismatchRatio(await readImage(), expected)).toBeLessThan(0.02);
});

test('a 2D plane is upright, and is not mirrored', async () => {
  const preset = createPreset('mandelbrot', { samples: 1, view: { re: '-0.1', im: '0.8', radius: '0.3' } });
  // At this distance and field of view, a height of 1 fills the canvas.
  const camera = { position: [0, 0, 0.5], fov: 90 };
  const [{ readImage }, expected] = await Promise.all([
    openScene([['Fractal', { preset, ...SIZE }]], camera),
    renderImage(preset, SIZE),
  ]);
  await expect.poll(async () => computeMismatchRatio(await readImage(), expected)).toBeLessThan(0.02);
});

test('a fractal changes to a formula that is not loaded yet, and back', async () => {
  const ball = [['Fractal', { preset: createBall(0.4), allowCode: true }]];
  const sponge = { version: 1, scene: 'mandelbox', shading: 'headlight', formulas: [{ id: 'menger' }], iterations: 4 };
  const { show, readRow } = await openScene(ball);
  const countFractalPixels = async () => (await readRow()).replaceAll('.', '').length;
  await expect.poll(readRow).toMatch(/^\.+#{9,11}\.+$/);
  await show([['Fractal', { preset: sponge }]]);
  await expect.poll(countFractalPixels).toBeGreaterThan(14);
  await show(ball);
  await expect.poll(readRow).toMatch(/^\.+#{9,11}\.+$/);
});

test('shader code without allowCode reaches the error boundary', async () => {
  // Fiber also reports an error that is caught.
  const { page } = await openScene([['Fractal', { preset: createBall(1) }]], CAMERA, [
    expect.stringContaining('allowCode'),
  ]);
  await expect.poll(() => page.textContent('#root')).toMatch(/shader code.*allowCode/);
});
