import { beforeAll, describe, expect, test } from 'vitest';
import { ExactDecimal } from '../../src/bignum/decimal.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { createMandelbrotRenderer } from '../../src/renderers/mandelbrot/renderer.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { openTestHost } from '../support/gpu.ts';
import { iterateOnce } from '../support/mandelbrot-oracle.ts';

// With even sides and a rotation, no pixel centre lies on the escape circle.
const FRAME = { width: 8, height: 4 };
const MAX_ITERATIONS = 100;
const Precise = ExactDecimal.clone({ precision: 150 });

let renderer;
beforeAll(async () => {
  renderer = createMandelbrotRenderer(await openTestHost());
  return () => renderer.dispose();
});

/** The escape count of z² + c in 150 decimal digits, or −1. */
function computeExpectedCount({ view, julia, escapeRadius }, index) {
  const right = (2 * (index % FRAME.width) + 1 - FRAME.width) / FRAME.height;
  const up = (FRAME.height - 1 - 2 * Math.floor(index / FRAME.width)) / FRAME.height;
  const [cos, sin] = [Math.cos, Math.sin].map((f) => f((view.rotation * Math.PI) / 180));
  const point = [
    Precise.mul(view.radius, right * cos - up * sin).add(view.re),
    Precise.mul(view.radius, right * sin + up * cos).add(view.im),
  ];
  const [cRe, cIm] = julia ? [julia.re, julia.im] : point;
  let [x, y] = julia ? point : [new Precise(0), new Precise(0)];
  for (let count = 1; count <= MAX_ITERATIONS; count++) {
    [x, y] = [x.mul(x).sub(y.mul(y)).add(cRe), x.mul(y).mul(2).add(cIm)];
    if (x.mul(x).add(y.mul(y)).gt(Precise.pow(escapeRadius, 2))) return count;
  }
  return -1;
}

test('at c = −2 with escapeRadius 2, every count of a 33x19 frame equals BigInt iteration', async () => {
  // Odd dimensions put a pixel centre on c = −2, whose orbit stays on the escape circle, and a row on the real axis.
  const [width, height, maxIterations, bits] = [33, 19, 1000, 2048n];
  const view = { re: '-2', im: '0', radius: '1e-9' };
  const preset = createPreset('mandelbrot', { view, escapeRadius: 2, maxIterations });
  const toOffset = (pixels) => (BigInt(2 * pixels) << bits) / (BigInt(height) * 10n ** 9n);
  const expected = Array.from({ length: width * height }, (_, index) => {
    const c = [toOffset((index % width) - 16) - (2n << bits), toOffset(9 - Math.floor(index / width))];
    for (let count = 1, z = c; count <= maxIterations; count++, z = iterateOnce(preset.formula, z, c, bits))
      if (z[0] ** 2n + z[1] ** 2n > 4n << (2n * bits)) return count;
    return -1;
  });
  renderer.setPreset(preset, createFullViewport({ width, height }));
  await renderer.renderToCompletion();
  expect([...(await renderer.readRaw()).iterations]).toEqual(expected);
});

describe.each(['auto', 'exact', 'exact-float'])('with engine %s, counts are exact', (engine) => {
  test.each([
    ['at c = −2, whose orbit stays on the escape circle', 2, { re: '-2', im: '0', radius: '1e-9' }],
    ['at c = −2, at a depth that needs exponents', 2, { re: '-2', im: '0', radius: '1e-45' }],
    ['where z₁ crosses the circle off the axes', 2, { re: '1.2', im: '1.6', radius: '1e-30' }],
    ['where z₂ crosses the circle, beside the centre', 2, { re: '1.0000000000000000000002', im: '0', radius: '1e-21' }],
    ['where z₄ crosses a large circle', 26, { re: '1', im: '0', radius: '1e-20' }],
    ['in a Julia set', 2, { re: '1', im: '0', radius: '1e-20' }, { re: '1', im: '0' }],
  ])('%s', async (_, escapeRadius, location, julia) => {
    const view = { ...location, rotation: 20 };
    const preset = createPreset('mandelbrot', { view, julia, escapeRadius, engine, maxIterations: MAX_ITERATIONS });
    renderer.setPreset(preset, createFullViewport(FRAME));
    await renderer.renderToCompletion();
    const { iterations } = await renderer.readRaw();
    expect([...iterations]).toEqual(Array.from(iterations, (_, index) => computeExpectedCount(preset, index)));
  });
});
