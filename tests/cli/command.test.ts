import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { QUIET_SUCCESS, createWorkspace } from '../support/command.ts';
import { decodeExrChannels } from '../support/image-files.ts';

const PRESET_2D = { scene: 'mandelbrot', view: { re: '0', im: '0.5', radius: '1.5' }, maxIterations: 50 };
const HEADLIGHT = { scene: 'mandelbox', shading: 'headlight' };

test('render finds an adapter without Vulkan variables, and writes a PNG with its preset and raw arrays', async () => {
  const { resolvePath, run } = createWorkspace(PRESET_2D);
  const { VK_ICD_FILENAMES: _, XDG_RUNTIME_DIR: __, ...environment } = process.env;
  // Otherwise a system's lavapipe would be found, and the fallback on SwiftShader would not run.
  environment.VK_LOADER_DRIVERS_DISABLE = 'lvp_*';
  expect(await run('render view.json -o view.png --size 5x3 --raw raw', environment)).toEqual(QUIET_SUCCESS);
  expect(decode(readFileSync(resolvePath('view.png')), { checkCrc: true }).data).toHaveLength(3 * 5 * 3);

  const npy = readFileSync(resolvePath('raw/iterations.npy'));
  const start = 10 + npy.readUInt16LE(8);
  expect(npy.toString('latin1', 0, start)).toMatch(
    /^\x93NUMPY.*\{'descr': '<f8', 'fortran_order': False, 'shape': \(3, 5\), \} *\n$/s,
  );
  expect([start % 64, npy.length - start]).toEqual([0, 8 * 15]);
  // c = 2 + 1.5i passes 256 on its fourth step, and c = −0.5i never does.
  expect([4, 12].map((pixel) => npy.readDoubleLE(start + 8 * pixel))).toEqual([4, -1]);

  await run('convert view.png -o from-image.json');
  await run('convert view.json -o from-preset.json --size 5x3');
  expect(JSON.parse(readFileSync(resolvePath('from-image.json')))).toEqual(
    JSON.parse(readFileSync(resolvePath('from-preset.json'))),
  );
});

test.for([PRESET_2D, HEADLIGHT, { ...HEADLIGHT, image: { width: 64, height: 48 } }])(
  'render reproduces its own PNG byte for byte (%#)',
  async (preset) => {
    const { resolvePath, run } = createWorkspace(preset);
    expect(await run('render view.json -o first.png --size 24x16 --samples 2')).toEqual(QUIET_SUCCESS);
    expect(await run('render first.png -o second.png')).toEqual(QUIET_SUCCESS);
    expect(readFileSync(resolvePath('second.png'))).toEqual(readFileSync(resolvePath('first.png')));
  },
);

test('render fails, and writes nothing, when the camera is inside the solid', async () => {
  const camera = { position: ['0.1', '0.1', '0.1'] };
  const { resolvePath, run } = createWorkspace({ scene: 'mandelbox', formulas: [{ id: 'mandelbulb' }], camera });
  expect(await run('render view.json -o view.png --size 8x8 --raw raw/arrays')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('nothing is visible'),
  });
  expect(readdirSync(resolvePath())).toEqual(['view.json']);
});

test('bench prints one line of JSON', async () => {
  const { stdout, stderr } = await createWorkspace(PRESET_2D).run('bench view.json --size 16x9');
  expect([stdout.split('\n').length, stderr]).toEqual([2, '']);
  expect(JSON.parse(stdout)).toEqual({
    adapter: expect.stringMatching(/\w/),
    milliseconds: expect.any(Number),
    stages: expect.any(Object),
  });
});

test.for([
  ['render missing.json -o old.png', /missing.json: no such file/],
  ['render old.png -o old.png', /old.png: this is not a format/],
  ['render view.json -o old.png --size 65536x10', /--size: .*65535/],
  ['render view.json -o old.png --size big', /--size/],
  ['render view.json -o old.png --samples 0', /--samples/],
  ['render view.json -o old.png --engine turbo', /--engine/],
  ['render view.json -o old.png --adapter no-such-card', /no-such-card.*available adapters: \w/],
  ['render view.json -o old.png --size 4x4 --raw view.json', /view.json: file already exists/],
  ['render view.json -o nowhere/new.png', /nowhere\/new.png: no such file/],
  ['render view.json -o new.jpg', /\.png, \.bmp/],
  ['render view.json -o new.bmp --size 60000x60000', /4 GB/],
  ['convert view.json -o old.png', /must end in/],
  ['animate view.json -o frames', /no keyframes/],
  ['animate view.json -o frames --zoom 1 --shard 0/2', /--shard/],
  ['animate view.json -o frames --zoom 1 --size 9000x9000', /8192/],
  ['animate view.json -o new.mp4 --zoom 1 --size 63x36', /even/],
  ['mesh view.json -o new.stl', /only a 3D preset/],
  ['mesh view.json -o new.obj', /\.stl, \.ply, \.glb/],
  ['mesh view.json -o new.stl --resolution 1025', /--resolution: .*at most 1024/],
  ['mesh view.json -o new.stl --bounds -1,-1,-1,1,-1,1', /--bounds: they are empty/],
  ['paint view.json', /unknown command/],
])('`%s` exits with status 2, prints one line and changes no file', async ([commandLine, cause]) => {
  const { resolvePath, run } = createWorkspace(PRESET_2D);
  writeFileSync(resolvePath('old.png'), 'an older file');
  const { status, stdout, stderr } = await run(commandLine);
  expect(stderr).toMatch(cause);
  expect([status, stdout, stderr.split('\n').length]).toEqual([2, '', 2]);
  expect([readdirSync(resolvePath()), readFileSync(resolvePath('old.png'), 'utf8')]).toEqual([
    ['old.png', 'view.json'],
    'an older file',
  ]);
});

test('convert lists the entries of a file with several, and --entry selects one', async () => {
  const { resolvePath, run } = createWorkspace(PRESET_2D);
  writeFileSync(resolvePath('views.par'), 'One { type=newton }\nTwo { type=mandel }\nThree { type=julia }');
  const readTitle = () => JSON.parse(readFileSync(resolvePath('out.json'))).title;
  const { stderr } = await run('convert views.par -o out.json');
  expect([readTitle(), stderr]).toEqual([
    'Two',
    expect.stringMatching(/1\. One \(.* lacks: "newton"\)\n2\. Two\n3\. Three/),
  ]);
  expect(await run('convert views.par -o out.json --entry three')).toEqual(QUIET_SUCCESS);
  expect(readTitle()).toBe('Three');
});

test('render and animate write the passes that their flags select', async () => {
  const { resolvePath, run } = createWorkspace({ ...HEADLIGHT, animation: { fps: 1, keyframes: [{ time: 0 }] } });
  expect(await run('render view.json -o view.png --size 8x6 --transparent --depth 16')).toEqual(QUIET_SUCCESS);
  expect(decode(readFileSync(resolvePath('view.png')))).toMatchObject({ channels: 4, depth: 16 });
  expect(await run('animate view.json -o frames --size 8x6 --format exr')).toEqual(QUIET_SUCCESS);
  const { channels } = await decodeExrChannels(readFileSync(resolvePath('frames/00000.exr')));
  expect(Object.keys(channels)).toEqual(expect.arrayContaining(['R', 'A', 'Z', 'normal.X', 'albedo.R']));
});

test.each([
  ['render view.json -o view.png --depth-map', '--depth-map: a 2D view has no depth'],
  ['render view.json -o view.bmp --transparent', '--transparent: it needs a colour .png or an .exr'],
  ['animate view.json -o zoom.mp4 --zoom 1 --format exr', '--format: it applies to frames'],
])('%s fails with "%s"', async (commandLine, cause) => {
  expect(await createWorkspace(PRESET_2D).run(commandLine)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
});
