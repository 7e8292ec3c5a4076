import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { createWorkspace, QUIET_SUCCESS } from '../support/command.ts';
import { encodeRunLengthHdr } from '../support/environment-files.ts';

const PRESET = {
  scene: 'mandelbox',
  iterations: 2,
  lighting: { fog: { enabled: false } },
  pathTracing: { denoise: false },
};
const GREEN_ENVIRONMENT = encodeRunLengthHdr(16, 8, () => [0, 4, 0]);

test('render --environment --raw writes the radiance of the image where a ray misses', async () => {
  const { resolvePath, run } = createWorkspace(PRESET);
  writeFileSync(resolvePath('sky.hdr'), GREEN_ENVIRONMENT);
  expect(await run('render view.json -o view.png --size 8x4 --environment sky.hdr --raw raw')).toEqual(QUIET_SUCCESS);
  const npy = readFileSync(resolvePath('raw/radiance.npy'));
  const start = 10 + npy.readUInt16LE(8);
  expect(npy.toString('latin1', 0, start)).toContain("'shape': (4, 8, 3)");
  expect(npy.length - start).toBe(8 * 4 * 8 * 3);
  expect([0, 1, 2].map((channel) => npy.readDoubleLE(start + 8 * channel))).toEqual([0, expect.closeTo(4), 0]);
});

test('a truncated --environment is rejected with its name and the cause', async () => {
  const { resolvePath, run } = createWorkspace(PRESET);
  writeFileSync(resolvePath('sky.hdr'), GREEN_ENVIRONMENT.subarray(0, 99));
  expect(await run('convert view.json -o lit.json --environment sky.hdr')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/sky\.hdr: .*truncated/),
  });
});
