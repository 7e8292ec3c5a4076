import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { decode } from 'fast-png';
import { expect, test, vi } from 'vitest';
import { createWorkspace } from '../support/command.ts';
import { encodeRunLengthHdr } from '../support/environment-files.ts';

const LIBRARY_URL = pathToFileURL(resolve('dist/cli/node.js')).href;
const { exportImage, exportMesh, renderAnimation, renderImage } = await import(LIBRARY_URL);

const [PRESET_2D, PRESET_3D] = ['mandelbrot', 'mandelbox'].map((scene) => ({ version: 1, scene }));

/** Runs `body` in a new process, with `renderImage` and `childCount` in scope, and parses the JSON that it prints. */
async function runScript(body) {
  const script = `
    import { subscribe } from 'node:diagnostics_channel';
    import { mock } from 'node:test';
    import { renderImage } from '${LIBRARY_URL}';
    // An idle child then never times out.
    mock.timers.enable({ apis: ['setTimeout'] });
    let childCount = 0;
    subscribe('child_process', () => childCount++);
    ${body}`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', script]);
  return JSON.parse(stdout);
}

test.for([
  ['a 2D preset', PRESET_2D],
  ['a 3D preset', PRESET_3D],
  ['a shape that encloses the default camera', { ...PRESET_3D, formulas: [{ id: 'kali-box' }] }],
])('renderImage returns the pixels that the command writes for %s', async ([, preset]) => {
  const { run, resolvePath } = createWorkspace(preset);
  const [{ width, height, data }] = await Promise.all([
    renderImage(preset, { width: 24, height: 14, samples: 2 }),
    run('render view.json -o view.png --size 24x14 --samples 2'),
  ]);
  const expected = decode(readFileSync(resolvePath('view.png')));
  expect([width, height, data.length]).toEqual([24, 14, 24 * 14 * 4]);
  expect([...data].filter((_, index) => index % 4 < expected.channels)).toEqual([...expected.data]);
});

test('consecutive calls share a process, and return the pixels of separate processes', async () => {
  const size = { width: 24, height: 14, samples: 2 };
  const view = { re: '-0.743643887037151', im: '0.13182590420533', radius: '1e-9' };
  const presets = [
    { ...PRESET_2D, view },
    PRESET_3D,
    { ...PRESET_2D, view: { ...view, radius: '2e-9' } },
    { ...PRESET_3D, iterations: 5 },
  ];
  const { images, childCounts } = await runScript(`
    const [images, childCounts] = [[], []];
    for (const preset of ${JSON.stringify(presets)}) {
      images.push([...(await renderImage(preset, ${JSON.stringify(size)})).data]);
      childCounts.push(childCount);
    }
    console.log(JSON.stringify({ images, childCounts }));`);
  expect(childCounts).toEqual(presets.map(() => childCounts[0]));
  for (const index of [2, 3]) {
    // Another environment selects another process.
    vi.stubEnv('FRACTAL_STUDIO_TEST_CALL', String(index));
    expect(images[index]).toEqual([...(await renderImage(presets[index], size)).data]);
  }
  vi.unstubAllEnvs();
});

test('calls beyond four wait for a process, and can be cancelled or rejected meanwhile', async () => {
  const { errors, childCount } = await runScript(`
    const [preset, size] = [${JSON.stringify(PRESET_2D)}, { width: 4, height: 4 }];
    const { promise: pendingPreset, reject } = Promise.withResolvers();
    const running = Array.from({ length: 4 }, () => renderImage(pendingPreset, size));
    const queued = renderImage(preset, size);
    const refused = [renderImage(preset, { signal: AbortSignal.abort(new Error('cancelled')) }), renderImage({}, size)];
    const errors = (await Promise.allSettled(refused)).map(({ reason }) => reason.name);
    console.log(JSON.stringify({ errors, childCount }));
    reject(new Error('no preset'));
    await Promise.all([queued, Promise.allSettled(running)]);`);
  expect([errors, childCount]).toEqual([['Error', 'InputError'], 4]);
});

test('a process is not reused after the working directory has changed during its call', async () => {
  const { resolvePath } = createWorkspace(PRESET_2D);
  await runScript(`
    const { exportImage } = await import('${LIBRARY_URL}');
    const [preset, size] = [${JSON.stringify(PRESET_2D)}, { width: 4, height: 4 }];
    const [first, second] = ${JSON.stringify(['first', 'second'].map((name) => resolvePath(name)))};
    for (const directory of [first, second]) process.getBuiltinModule('node:fs').mkdirSync(directory);
    process.chdir(first);
    await exportImage(preset, { ...size, output: first + '/a.png', onProgress: () => process.chdir(second) });
    await exportImage(preset, { ...size, output: 'b.png' });
    console.log(null);`);
  expect(['first', 'second'].map((name) => readdirSync(resolvePath(name)))).toEqual([['a.png'], ['b.png']]);
});

test('the permission to run code ends with its call', async () => {
  const preset = {
    ...PRESET_3D,
    distanceFunction: { code: 'fn estimate(p: vec3f) -> f32 { return length(p) - 1.0; }' },
  };
  await renderImage(preset, { width: 4, height: 4, allowCode: true });
  await expect(renderImage(preset, { width: 4, height: 4 })).rejects.toThrow(/allowCode/);
});

test('a script keeps its globals, and exits by itself', async () => {
  const script = `
    const [names, before] = [Object.getOwnPropertyNames(globalThis), navigator];
    const { renderImage } = await import('${LIBRARY_URL}');
    await renderImage(${JSON.stringify(PRESET_2D)}, { width: 4, height: 4 });
    const added = Object.getOwnPropertyNames(globalThis).filter((name) => !names.includes(name) && !name.startsWith('__'));
    console.log(navigator === before, added.join());`;
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', script]);
  expect(stdout.trim()).toBe('true');
});

test('a mesh that is cancelled halfway leaves no file', async () => {
  const { resolvePath } = createWorkspace(PRESET_3D);
  const controller = new AbortController();
  const options = { resolution: 1024, bounds: { min: [-6, -6, -6], max: [6, 6, 6] }, signal: controller.signal };
  const onProgress = () => controller.abort(new Error('cancelled'));
  await expect(exportMesh(PRESET_3D, { ...options, output: resolvePath('box.stl'), onProgress })).rejects.toThrow(
    'cancelled',
  );
  expect(readdirSync(resolvePath())).toEqual(['view.json']);
});

test('the option environment lights a 3D preset, and its file is not replaced', async () => {
  const environment = createWorkspace(PRESET_3D).resolvePath('green.exr');
  writeFileSync(
    environment,
    encodeRunLengthHdr(16, 8, () => [0, 0.5, 0]),
  );
  const preset = {
    ...PRESET_3D,
    iterations: 3,
    pathTracing: { denoise: false },
    lighting: { fog: { enabled: false } },
  };
  const options = { width: 16, height: 9, samples: 1, environment };
  const [red, green] = (await renderImage(preset, options)).data;
  expect([red, green > 150]).toEqual([0, true]);
  await expect(exportImage(preset, { ...options, output: environment })).rejects.toThrow(/input/);
});

test('renderAnimation writes numbered frames', async () => {
  const { resolvePath } = createWorkspace(PRESET_2D);
  await renderAnimation(PRESET_2D, { output: resolvePath('frames'), width: 8, height: 8, zoom: 1, fps: 1 });
  expect(readdirSync(resolvePath('frames'))).toEqual(['00000.png', '00001.png']);
});

test.for([
  [PRESET_2D, { width: 10 }, /^size: /],
  [PRESET_2D, { environment: 'sky.hdr' }, /^environment: the input is not a 3D view/],
  [PRESET_2D, { samples: 0 }, /^samples: expected at least 1/],
  [PRESET_2D, { signal: AbortSignal.abort(new Error('cancelled')) }, /cancelled/],
  [{ ...PRESET_2D, colour: 1 }, {}, /unknown key "colour"/],
  [{ ...PRESET_3D, distanceFunction: { code: 'fn estimate(p: vec3f) -> f32 { return p.y; }' } }, {}, /allowCode/],
])('renderImage rejects %j with %j', async ([preset, options, cause]) => {
  await expect(renderImage(preset, options)).rejects.toThrow(cause);
});
