import { expect, test } from 'vitest';
import { readBlobBytes, importFile, exportPreset } from '../../src/formats/files.ts';
import { MAX_FILE_BYTES } from '../../src/formats/format.ts';
import { PNG_SIGNATURE } from '../../src/formats/image/signatures.ts';
import { createPresetMetadata } from '../../src/formats/image/png-preset.ts';
import { writeTextChunk } from '../../src/formats/image/png-text.ts';
import { createPreset } from '../../src/presets/preset.ts';

const createAnimation = (keyframeCount, keyframe) =>
  createPreset('mandelbrot', {
    animation: { keyframes: Array.from({ length: keyframeCount }, (_, time) => ({ time, ...keyframe })) },
  });

/** Larger than `MAX_FILE_BYTES` even without indentation. */
const createOversizedPreset = () => createAnimation(200, { view: { re: '0.'.padEnd(MAX_FILE_BYTES / 200, '3') } });

const importParts = async (...parts) => importFile(await readBlobBytes(new Blob(parts)));

test('exportPreset omits the indentation that would make a preset too large to open', async () => {
  const preset = createAnimation(370, { palette: { stops: Array(1024).fill({ position: 0, colour: '#000000' }) } });
  expect(JSON.stringify(preset, null, 2).length).toBeGreaterThan(MAX_FILE_BYTES);
  const { preset: reopened } = await importParts((await exportPreset(preset, 'view.json')).bytes);
  expect(JSON.stringify(reopened) === JSON.stringify(preset)).toBe(true);
});

test('exportPreset rejects a preset that is too large to open', async () => {
  await expect(exportPreset(createOversizedPreset(), 'view.json')).rejects.toThrow(/32 MB.*keyframes/);
});

test('createPresetMetadata omits an oversized animation, and importFile warns of it', async () => {
  const preset = createOversizedPreset();
  const chunks = Object.entries(createPresetMetadata(preset)).map(([keyword, text]) => writeTextChunk(keyword, text));
  expect(await importParts(PNG_SIGNATURE, ...chunks)).toEqual({
    preset: { ...preset, animation: undefined },
    warnings: [expect.stringContaining('animation')],
  });
});

test('a JSON round trip preserves the title characters that decodeInput would normalise', async () => {
  const preset = createPreset('mandelbrot', { title: 'a\u2028> b\u2029[code]' });
  expect((await importParts((await exportPreset(preset, 'view.json')).bytes)).preset).toEqual(preset);
});
