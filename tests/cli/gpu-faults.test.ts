import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createWorkspace } from '../support/command.ts';
import { OVERSIZED_FUNCTION } from '../support/shader-faults.ts';

const RENDER = 'render view.json --size 16x9 -o view.png';

function renderWithDeviceLosses({ resolvePath, run }, lossCount) {
  for (let index = 0; index < lossCount; index++) writeFileSync(resolvePath(`loss-${index}`), '');
  const preloadUrl = new URL('../support/lose-device.ts', import.meta.url);
  return run(RENDER, { ...process.env, NODE_OPTIONS: `--import ${preloadUrl}` });
}

test('render fails with the message of the driver that rejects its shader', async () => {
  const { resolvePath, run } = createWorkspace({ scene: 'mandelbox', distanceFunction: { code: OVERSIZED_FUNCTION } });
  const { status, stderr } = await run(`${RENDER} --allow-code`);
  expect([status, stderr]).toEqual([1, expect.stringMatching(/the GPU driver rejected a shader: .*exceed/)]);
  expect(readdirSync(resolvePath())).toEqual(['view.json']);
});

test('render writes the same image after one lost device', async () => {
  const workspace = createWorkspace({ scene: 'mandelbrot' });
  const { status, stderr } = await renderWithDeviceLosses(workspace, 1);
  expect([status, stderr]).toEqual([0, expect.stringContaining('The GPU was reset')]);
  await workspace.run(RENDER.replace('view.png', 'expected.png'));
  expect(readFileSync(workspace.resolvePath('view.png'))).toEqual(readFileSync(workspace.resolvePath('expected.png')));
});

test('render fails after a second lost device', async () => {
  const workspace = createWorkspace({ scene: 'mandelbrot' });
  const { status, stderr } = await renderWithDeviceLosses(workspace, 3);
  expect([status, stderr]).toEqual([1, expect.stringContaining('the GPU was lost')]);
  expect(readdirSync(workspace.resolvePath())).toEqual([expect.stringMatching(/^loss-/), 'view.json']);
});
