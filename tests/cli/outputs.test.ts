import { once } from 'node:events';
import * as fs from 'node:fs';
import { decode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { QUIET_SUCCESS, createWorkspace } from '../support/command.ts';
import { readImagePreset } from '../support/image-files.ts';
import { isInstalled } from '../support/external-tools.ts';

const VIEW = { scene: 'mandelbrot', view: { re: '0', im: '0.5', radius: '1.5' }, maxIterations: 50 };
const OLD_CONTENT = 'an older file';
const HAS_FFMPEG = isInstalled('ffmpeg');

const RENDER = 'render view.json --size 4x4 -o';
const ANIMATE = 'animate view.json --size 16x16 --zoom 1 --fps 1 -o';
/** 86 million frames: it runs until the test ends. */
const ANIMATE_LONG = 'animate view.json --size 16x16 --zoom 86400 --fps 1000 --frame-by-frame -o';

/** Each kind of output: a command line, and one path that it writes. */
const OUTPUTS = [
  { kind: 'a converted file', commandLine: 'convert view.json -o out.json', path: 'out.json' },
  { kind: 'an image', commandLine: `${RENDER} out.png`, path: 'out.png' },
  { kind: 'a raw array', commandLine: `${RENDER} out.png --raw out`, path: 'out/smooth.npy' },
  { kind: 'a frame', commandLine: `${ANIMATE} out`, path: 'out/00001.png' },
  ...(HAS_FFMPEG ? [{ kind: 'a video', commandLine: `${ANIMATE} out.mp4`, path: 'out.mp4' }] : []),
];

function createOutputWorkspace(preset = VIEW) {
  const { resolvePath, start, run } = createWorkspace(preset);
  fs.mkdirSync(resolvePath('out'));

  const readFiles = () =>
    fs
      .readdirSync(resolvePath(), { recursive: true })
      .map((name) => [name, fs.statSync(resolvePath(name)).isFile() && fs.readFileSync(resolvePath(name), 'latin1')]);

  async function expectRejection(commandLine, cause) {
    expect(await run(commandLine), commandLine).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(cause),
    });
  }

  async function expectRejectionWithoutWrites(commandLine, cause) {
    const before = readFiles();
    await expectRejection(commandLine, cause);
    expect(readFiles()).toEqual(before);
  }

  /** Starts a long run, and resolves when a file that it writes matches `pattern`. */
  async function startWriting(commandLine, pattern) {
    const child = start(commandLine);
    await expect.poll(() => fs.globSync(pattern, { cwd: resolvePath() })).not.toEqual([]);
    return child;
  }

  return { resolvePath, run, expectRejection, expectRejectionWithoutWrites, startWriting };
}

async function killRun(child) {
  child.kill('SIGKILL');
  await once(child, 'close');
}

describe.for(OUTPUTS)('$kind', ({ commandLine, path }) => {
  test.for(['symlinkSync', 'linkSync'])('is rejected when %s made it the input', async (createLink) => {
    const { resolvePath, expectRejectionWithoutWrites } = createOutputWorkspace();
    fs[createLink](resolvePath('view.json'), resolvePath(path));
    await expectRejectionWithoutWrites(commandLine, /would overwrite the input view.json/);
  });

  test('is rejected when it is write-protected', async () => {
    const { resolvePath, expectRejectionWithoutWrites } = createOutputWorkspace();
    fs.writeFileSync(resolvePath(path), OLD_CONTENT, { mode: 0o444 });
    await expectRejectionWithoutWrites(commandLine, /is write-protected/);
  });

  test.skipIf(process.platform === 'win32')('is written through a symlink, and keeps its mode', async () => {
    const { resolvePath, run } = createOutputWorkspace();
    fs.writeFileSync(resolvePath('target'), OLD_CONTENT, { mode: 0o600 });
    fs.symlinkSync(resolvePath('target'), resolvePath(path));
    expect(await run(commandLine)).toEqual(QUIET_SUCCESS);
    expect(fs.readlinkSync(resolvePath(path))).toBe(resolvePath('target'));
    expect(fs.readFileSync(resolvePath('target'), 'utf8')).not.toBe(OLD_CONTENT);
    expect(fs.statSync(resolvePath('target')).mode & 0o777).toBe(0o600);
    expect(fs.globSync('**/*.{lock,partial,parts,progress}', { cwd: resolvePath() })).toEqual([]);
  });
});

test('an output is created at the end of a chain of dangling symlinks', async () => {
  const { resolvePath, run } = createOutputWorkspace();
  fs.symlinkSync('out/link', resolvePath('out.json'));
  fs.symlinkSync('target', resolvePath('out/link'));
  expect(await run('convert view.json -o out.json')).toEqual(QUIET_SUCCESS);
  expect(JSON.parse(fs.readFileSync(resolvePath('out/target'), 'utf8'))).toMatchObject(VIEW);
});

test.for([
  ['view.json', 'convert view.json -o ./view.json'],
  ['lit.m3p', 'convert view.json -o lit.m3p --lighting-from lit.m3p'],
  ['other.json', 'convert view.json -o other.json --palette other.json'],
  ['out.json.partial', 'convert out.json.partial -o out.json'],
  ['out.png.progress', 'render out.png.progress -o out.png'],
])('the input %s survives `%s`', async ([name, commandLine]) => {
  const { resolvePath, expectRejectionWithoutWrites } = createOutputWorkspace();
  fs.writeFileSync(resolvePath(name), fs.readFileSync(resolvePath('view.json')));
  await expectRejectionWithoutWrites(commandLine, /would overwrite the input/);
});

describe('while another run writes', () => {
  const RENDER_LARGE = 'render view.json --size 60000x60000 -o out.png --raw out';

  test('a second run on the same image, on a symlink to it or on the same raw arrays is rejected', async () => {
    const { resolvePath, expectRejection, startWriting } = createOutputWorkspace();
    fs.symlinkSync('out.png', resolvePath('link.png'));
    await startWriting(RENDER_LARGE, 'out.png.partial');
    for (const commandLine of [RENDER_LARGE, `${RENDER} link.png`, `${RENDER} other.png --raw out`])
      await expectRejection(commandLine, /another run is writing/);
  });

  test.runIf(HAS_FFMPEG)('a second run on the same video is rejected', async () => {
    const { expectRejection, startWriting } = createOutputWorkspace();
    await startWriting(`${ANIMATE_LONG} out.mp4`, 'out.mp4.parts/*');
    await expectRejection(`${ANIMATE_LONG} out.mp4`, /another run is writing/);
  });

  test('a frame directory admits only disjoint shards of the same animation', async () => {
    const { expectRejection, startWriting } = createOutputWorkspace();
    await startWriting(`${ANIMATE_LONG} out --shard 1/2`, 'out/00000.png');
    for (const options of ['', ' --shard 1/2', ' --shard 2/4']) {
      await expectRejection(`${ANIMATE_LONG} out${options}`, /another run is writing frames 0 to 43199999/);
    }
    await expectRejection(`${ANIMATE_LONG} out --shard 2/2 --samples 2`, /another preset/);
    await startWriting(`${ANIMATE_LONG} out --shard 2/2`, 'out/43200000.png');
  });

  test('SIGKILL releases an image at once', async () => {
    const { resolvePath, run, startWriting } = createOutputWorkspace({ ...VIEW, samples: 64 });
    await killRun(await startWriting(RENDER_LARGE, 'out.png.partial'));
    expect(await run(`${RENDER} out.png --raw out`)).toEqual(QUIET_SUCCESS);
    expect(decode(fs.readFileSync(resolvePath('out.png')), { checkCrc: true }).width).toBe(4);
    expect(fs.readdirSync(resolvePath())).toEqual(['out', 'out.png', 'view.json']);
  });
});

test.for([
  ['SIGINT', 130],
  ['SIGTERM', 143],
])('%s cancels a mesh, and leaves no file', async ([signal, expectedStatus]) => {
  const { resolvePath, startWriting } = createOutputWorkspace({ scene: 'mandelbox' });
  const child = await startWriting('mesh view.json --resolution 1024 -o out.stl', 'out.stl.partial*');
  child.kill(signal);
  expect(await once(child, 'close')).toEqual([expectedStatus, null]);
  expect(fs.readdirSync(resolvePath())).toEqual(['out', 'view.json']);
});

describe('a palette file', () => {
  function createPaletteWorkspace(preset) {
    const workspace = createOutputWorkspace(preset);
    fs.writeFileSync(workspace.resolvePath('red.map'), '255 0 0\n'.repeat(256));
    fs.writeFileSync(workspace.resolvePath('blue.map'), '0 0 255\n'.repeat(256));
    return { ...workspace, readJson: (name) => JSON.parse(fs.readFileSync(workspace.resolvePath(name), 'utf8')) };
  }

  const getColours = ({ palette }) => [...new Set(palette.stops.map(({ colour }) => colour))];

  test.for([
    ['convert', 'saved.json'],
    ['convert', 'saved.kfr'],
    ['render', 'saved.png'],
  ])('as the input of %s does not replace the view in %s', async ([command, name]) => {
    const { run, expectRejectionWithoutWrites } = createPaletteWorkspace();
    await run(`${command} view.json -o ${name} --size 4x4`);
    await expectRejectionWithoutWrites(`${command} red.map -o ${name} --size 4x4`, /home view.*--palette red.map/);
  });

  test.for(['colours.json', 'colours.kfr'])('as the input replaces an earlier conversion in %s', async (name) => {
    const { run, readJson } = createPaletteWorkspace();
    for (const input of ['red.map', 'blue.map']) expect((await run(`convert ${input} -o ${name}`)).status).toBe(0);
    await run(`convert ${name} -o out.json`);
    expect(getColours(readJson('out.json'))).toEqual(['#0000ff']);
  });

  test.for([VIEW, { scene: 'mandelbox' }])('in --palette changes only the palette of a $scene view', async (preset) => {
    const { run, readJson } = createPaletteWorkspace(preset);
    await run('convert view.json -o plain.json');
    expect(await run('convert view.json --palette red.map -o out.json')).toEqual(QUIET_SUCCESS);
    expect(getColours(readJson('out.json'))).toEqual(['#ff0000']);
    expect({ ...readJson('out.json'), palette: null }).toEqual({ ...readJson('plain.json'), palette: null });
  });

  test("in --palette replaces the keyframes' palettes", async () => {
    const keyframes = [0, 1].map((time) => ({ time, palette: { stops: [{ position: 0, colour: '#00ff00' }] } }));
    const { resolvePath, run } = createPaletteWorkspace({ ...VIEW, animation: { fps: 1, keyframes } });
    expect((await run('animate view.json --palette red.map -o out --size 4x4')).stderr).toMatch(/keyframes/);
    expect(getColours(await readImagePreset(fs.readFileSync(resolvePath('out/00001.png'))))).toEqual(['#ff0000']);
  });
});
