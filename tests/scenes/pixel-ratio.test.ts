import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fitPixelRatio } from '../../src/scenes/pixel-ratio.ts';
import { expectProperty } from '../support/random.ts';

test('fitPixelRatio keeps the canvas of any viewport within WebGPU’s default limits', async () => {
  const cssSize = fc.integer({ min: 100, max: 16_000 });
  const checkLimits = (width, height, requestedRatio) => {
    const [columnCount, rowCount] = [width, height].map((css) =>
      Math.floor(css * fitPixelRatio({ width, height }, requestedRatio)),
    );
    expect(Math.min(columnCount, rowCount)).toBeGreaterThanOrEqual(1);
    expect(Math.max(columnCount, rowCount)).toBeLessThanOrEqual(8192);
    expect(16 * columnCount * rowCount).toBeLessThanOrEqual(2 ** 27);
  };
  await expectProperty(fc.property(cssSize, cssSize, fc.double({ min: 0.01, max: 8, noNaN: true }), checkLimits));
});

test('fitPixelRatio returns the requested ratio for a phone and for a 4K display', () => {
  expect(fitPixelRatio({ width: 390, height: 844 }, 3)).toBe(3);
  expect(fitPixelRatio({ width: 1920, height: 1080 }, 2)).toBe(2);
});
