import { readdirSync, readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { computeCameraDistance } from '../../src/camera/camera-distance.ts';
import { parsePreset } from '../../src/presets/preset.ts';
import { measureCoverage } from '../explore/coverage.ts';
import { createWorkspace, QUIET_SUCCESS } from '../support/command.ts';

const readFiles = (directory) => readdirSync(directory).map((name) => readFileSync(`${directory}/${name}`, 'utf8'));

test('mutate writes distinct, framed presets, and the same ones for the same seed', async () => {
  const { resolvePath, run } = createWorkspace({ scene: 'mandelbox', formulas: [{ scale: -1.7 }], iterations: 8 });
  for (const directory of ['first', 'second'])
    expect(await run(`mutate view.json -o ${directory} --count 2 --seed 7`)).toEqual(QUIET_SUCCESS);
  expect(readdirSync(resolvePath('first'))).toEqual(['view-7-001.json', 'view-7-002.json']);
  expect(readFiles(resolvePath('second'))).toEqual(readFiles(resolvePath('first')));
  const children = readFiles(resolvePath('first')).map((text) => parsePreset(JSON.parse(text)));
  expect(children[0].formulas).not.toEqual(children[1].formulas);
  for (const child of children) {
    expect(computeCameraDistance(child).isInside).toBe(false);
    expect(measureCoverage(child)).toBeGreaterThan(0.12);
  }
});

test('mutate writes a contact sheet of a 2D view in other colours', async () => {
  const { resolvePath, run } = createWorkspace({ scene: 'mandelbrot', maxIterations: 50 });
  expect(await run('mutate view.json -o out --count 2 --seed 1 --sheet sheet.png')).toEqual(QUIET_SUCCESS);
  const { width, height, data, channels } = decode(readFileSync(resolvePath('sheet.png')));
  const getCorner = (x) => [...data.subarray(channels * x, channels * (x + 1))];
  expect([width, height]).toEqual([388, 108]);
  expect(getCorner(0)).not.toEqual(getCorner(196));
});

test.for([
  ['--count 0', '--count'],
  ['--seed 1.5', '--seed'],
  ['--change colours', '--change'],
  ['--lock 2', '--lock: this preset has no slot 2'],
  ['--sheet sheet.jpg', '--sheet: the name must end in .png'],
  ['--change parameters --lock 1', 'nothing may change'],
])('mutate %s fails and writes nothing', async ([flags, message]) => {
  const { resolvePath, run } = createWorkspace({ scene: 'mandelbox' });
  expect(await run(`mutate view.json -o out ${flags}`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(readdirSync(resolvePath())).toEqual(['view.json']);
});
