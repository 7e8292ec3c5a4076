import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { exportPreset } from '../../src/formats/files.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { loadFixture } from '../support/mandelbrot-oracle.ts';

async function exportLimit(preset, fileName) {
  const { bytes } = await exportPreset({ ...preset, maxIterations: 'auto' }, fileName);
  return Number(/^iterations(?::| =) ([\d_]+)/im.exec(new TextDecoder().decode(bytes))[1].replaceAll('_', ''));
}

test('a .kfr file carries the limit of a view that needs 4 million iterations', async () => {
  const { view } = JSON.parse(readFileSync('tests/fixtures/auto-iterations-export.json', 'utf8'));
  expect(await exportLimit(createPreset('mandelbrot', { view }), 'view.kfr')).toBeGreaterThan(4_000_000);
});

test.each([
  '02-seahorse-1e-5.json',
  '05-early-escape-3e-23.json',
  '10-underflow-1e-308.json',
  '12-misiurewicz-1e-5000.json',
  '15-ship-1e-50.json',
  '16-power3-7e-36.json',
])('the exported limit of %s covers the counts from GMP', async (file) => {
  const { preset, samples } = loadFixture(file);
  const maxCount = Math.max(...samples.filter(({ stable }) => stable).map(({ n }) => n ?? 0));
  expect(maxCount).toBeGreaterThan(0);
  const limit = await exportLimit(preset, 'view.f3.toml');
  expect(limit).toBeGreaterThanOrEqual(maxCount);
  // The fixture's own limit is sufficient, so the exported limit must not be far above it.
  expect(limit).toBeLessThanOrEqual(16 * preset.maxIterations);
});
