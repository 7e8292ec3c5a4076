// Third-party files cannot be redistributed. These tests run only when $ARTISTS_FILES names their directory.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { importFile, exportPreset } from '../../src/formats/files.ts';
import { formulas3D } from '../../src/formulas/3d/index.ts';

const root = process.env.ARTISTS_FILES;
const readSample = (...path) => readFileSync(join(root, ...path));

const builtInNames = new Set(
  Object.values(formulas3D)
    .filter(({ getMapNumbers }) => !getMapNumbers)
    .map(({ mandelbulb3d }) => mandelbulb3d?.name.toLowerCase()),
);

/** Whether the index lists only built-in formulas that need no map for a preset. */
const isSupported = ({ specified, readable, slots }) =>
  specified || (readable && slots.every(({ formula }) => builtInNames.has(formula.toLowerCase())));

describe.runIf(root)('artists’ files', () => {
  const presets = root ? JSON.parse(readSample('mandelbulb3d/community/index.json')) : [];
  const locations = root
    ? readdirSync(join(root, 'locations'), { recursive: true }).filter((path) => /\.(?!md)\w+$/.test(path))
    : [];
  const openLocation = (path) => importFile(readSample('locations', path), basename(path));

  test.each(presets.filter(isSupported))('$file opens, and exports as it was', async ({ file, version, camera }) => {
    const bytes = readSample('mandelbulb3d/community', file);
    const { preset } = await importFile(bytes);
    expect(preset.camera.near / camera.near).toBeCloseTo(1, 2);
    const exportedBytes = Buffer.from((await exportPreset(preset, file)).bytes);
    expect((await importFile(exportedBytes)).preset).toEqual(preset);
    expect(exportedBytes.equals(bytes)).toBe(version === 44);
  });

  test.each(presets.filter((entry) => !isSupported(entry)))(
    '$file is rejected with its cause',
    async ({ file, readable, version }) => {
      await expect(importFile(readSample('mandelbulb3d/community', file))).rejects.toThrow(
        readable ? /Fractal Studio lacks|needs the image map/ : `version ${version}`,
      );
    },
  );

  test.each(locations.filter((path) => !path.endsWith('.toml')))('%s opens', async (path) => {
    expect(await openLocation(path)).toHaveProperty(path.endsWith('.kfr') ? 'preset' : 'palettes');
  });

  test.each(locations.filter((path) => path.endsWith('.toml')))(
    '%s opens as a hybrid, and exports to the same view',
    async (path) => {
      const { preset } = await openLocation(path);
      const { hybrid, view, maxIterations, escapeRadius } = preset;
      expect(hybrid.length).toBeGreaterThan(1);
      for (const name of ['view.f3.toml', 'view.kfr']) {
        expect((await importFile((await exportPreset(preset, name)).bytes)).preset).toMatchObject({
          hybrid,
          view: {
            ...view,
            stretchAngle: expect.closeTo(view.stretchAngle, 9),
          },
          maxIterations,
          escapeRadius,
        });
      }
    },
  );
});
