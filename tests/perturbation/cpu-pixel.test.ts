import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { computeLog2 } from '../../src/bignum/decimal.ts';
import { transformVector } from '../../src/math/matrix2.ts';
import { CpuPixel } from '../../src/perturbation/cpu-pixel.ts';
import { CpuReference } from '../../src/perturbation/cpu-reference.ts';
import { getViewTransform } from '../../src/camera/navigation.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { loadFixture, computeExpectedSample } from '../support/mandelbrot-oracle.ts';

function expectMatchingCounts({ formula, hybrid, escapeRadius, view, maxIterations }, { width, height }, samples) {
  const viewTransform = getViewTransform(view);
  const log2Pixel = computeLog2(view.radius) - Math.log2(height / 2);
  const log2Extent = log2Pixel + Math.log2(Math.hypot(width, height) / 2);
  const reference = new CpuReference({ formula, hybrid, escapeRadius, centre: view, viewTransform, log2Extent });
  const exponent = Math.floor(log2Pixel);
  const stableSamples = samples.filter(({ stable }) => stable);
  const matches = stableSamples.filter(({ x, y, n }) => {
    const offset = [x + 0.5 - width / 2, height / 2 - y - 0.5].map((pixels) => pixels * 2 ** (log2Pixel - exponent));
    const pixel = new CpuPixel(reference, transformVector(viewTransform, offset), exponent);
    pixel.iterate(maxIterations);
    return n === (pixel.state === 'escaped' ? pixel.count : null);
  });
  expect(matches.length / stableSamples.length).toBeGreaterThanOrEqual(0.98);
}

// The longest orbit takes seconds; location-iterations.test.ts covers that view.
const fixtureFiles = readdirSync('tests/fixtures/deep-zoom').filter((file) => {
  const { julia, maxIterations } = loadFixture(file).preset;
  return !julia && maxIterations < 1_000_000;
});

test.each(fixtureFiles)('CpuPixel agrees with GMP in %s', (file) => {
  const { preset, frame, samples } = loadFixture(file);
  expectMatchingCounts(preset, frame, samples);
});

const deepViews = JSON.parse(readFileSync('tests/fixtures/deep-views.json', 'utf8'));

test.each(Object.keys(deepViews).filter((name) => !deepViews[name].julia))(
  'CpuPixel agrees with BigInt in %s',
  (name) => {
    const preset = createPreset('mandelbrot', deepViews[name]);
    const frame = { width: 32, height: 18 };
    const samples = Array.from({ length: 12 }, (_, index) =>
      computeExpectedSample(preset, frame, (7 * index + 3) % 32, (5 * index + 1) % 18),
    );
    expectMatchingCounts(preset, frame, samples);
  },
);
