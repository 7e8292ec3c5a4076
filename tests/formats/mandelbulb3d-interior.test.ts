import { median } from 'es-toolkit';
import { expect, test } from 'vitest';
import { CpuMarcher } from '../../src/camera/raycast.ts';
import { exportPreset, importPreset } from '../../src/formats/files.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { readGoldenFile } from './samples.ts';

const SIZE = { width: 240, height: 135 };

const castDepths = (preset) => new CpuMarcher(preset, SIZE, SIZE).castRayGrid().map(({ depth }) => depth);

test.each([
  ['menger', ['0.62', '0.5', '0.8']],
  ['mandelbox', ['0.1', '0.2', '0.3']],
])('a view from inside %s reopens with its depths', async (id, position) => {
  const preset = createPreset('mandelbox', {
    formulas: [{ id }],
    iterations: 12,
    marching: { side: 'inside' },
    camera: { position },
  });
  const { bytes } = await exportPreset(preset, 'view.m3p', { size: SIZE, lightingFrom: readGoldenFile('inside.m3p') });
  const [expected, actual] = [castDepths(preset), castDepths((await importPreset(bytes)).preset)];
  expect(median(actual.map((depth, index) => Math.abs(depth / expected[index] - 1)))).toBeLessThan(0.05);
});
