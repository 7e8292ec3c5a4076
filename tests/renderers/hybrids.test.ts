import { beforeAll, expect, test } from 'vitest';
import { computeLog2, decimalToFixed } from '../../src/bignum/decimal.ts';
import { PixelStatus } from '../../src/materials/mandelbrot/result.ts';
import { findMinibrot } from '../../src/perturbation/finder/find-minibrot.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { createMandelbrotRenderer } from '../../src/renderers/mandelbrot/renderer.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { openTestHost } from '../support/gpu.ts';
import { iterateOnce, listSteps, loadFixture } from '../support/mandelbrot-oracle.ts';

const FRAME = { width: 32, height: 18 };
const ship = loadFixture('hybrid-ship-1e-30.json').preset;

let renderer;
beforeAll(async () => {
  renderer = createMandelbrotRenderer(await openTestHost());
  return () => renderer.dispose();
});

async function renderView(view, parameters) {
  renderer.setPreset(createPreset('mandelbrot', { ...ship, view, ...parameters }), createFullViewport(FRAME));
  await renderer.renderToCompletion();
}

const findShipMinibrot = () => findMinibrot({ ...ship, near: ship.view, radius: '1e-9' }, () => {});

test('findMinibrot returns a nucleus whose orbit returns to 0 at phase 0', () => {
  const { nucleus, period, size } = findShipMinibrot();
  const [steps, bits] = [listSteps(ship), 256];
  const c = [nucleus.re, nucleus.im].map((part) => decimalToFixed(part, bits));
  let z = [0n, 0n];
  for (let count = 0; count < period; count++) z = iterateOnce(steps[count % steps.length], z, c, BigInt(bits));
  expect(period % steps.length).toBe(0);
  // The minibrot's z is on the scale of the square root of its size.
  expect(Math.log2(Math.hypot(...z.map(Number))) - bits).toBeLessThan(computeLog2(size) / 2 - 20);
});

test('a hybrid’s minibrot has the finder’s period and size, with automatic iterations', async () => {
  const { nucleus, period, size, skewCorrection } = findShipMinibrot();
  await renderView({ ...nucleus, ...skewCorrection, radius: String(Number(size) / 10) }, { maxIterations: 'auto' });
  expect(await renderer.readPixelResults([[16, 9]])).toMatchObject([{ status: PixelStatus.interior, count: period }]);
  await renderView({ ...nucleus, ...skewCorrection, radius: String(4 * Number(size)) }, { maxIterations: 10_000 });
  const { iterations } = await renderer.readRaw();
  expect(iterations.filter((count) => count > 0).length).toBeGreaterThan(0.9 * iterations.length);
});

test('computeAutoSkew at a hybrid’s minibrot agrees with the finder’s correction', async () => {
  const { nucleus, size, skewCorrection } = findShipMinibrot();
  await renderView({ ...nucleus, radius: size }, { maxIterations: 1000 });
  expect((await renderer.computeAutoSkew()).stretch).toBeCloseTo(skewCorrection.stretch, 2);
});

test('an orbit that passes through 0 at a later phase and then escapes is not interior', async () => {
  // At c = i, z₂ = c³ + c = 0. From there, the orbit is i, −1 + i, 2 + 3i, −5 + 13i, −144 − 129i.
  const hybrid = [{ id: 'mandelbrot' }, { id: 'mandelbrot', power: 3 }, { id: 'mandelbrot' }];
  await renderView({ re: '0', im: '1', radius: '1e-9' }, { hybrid, maxIterations: 100 });
  expect(new Set((await renderer.readRaw()).iterations)).toEqual(new Set([8]));
});
