import { execFileSync } from 'node:child_process';
import { existsSync, globSync, readdirSync, readFileSync, renameSync, statSync, truncateSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { COMMAND, readDirectoryContents, QUIET_SUCCESS, createWorkspace } from '../support/command.ts';
import { readImagePreset } from '../support/image-files.ts';
import { isInstalled, probeVideo } from '../support/external-tools.ts';

const createAnimation = (fps, from, to) => ({
  fps,
  keyframes: [
    { time: 0, ...from },
    { time: 2, ...to },
  ],
});

const PRESET_2D = { scene: 'mandelbrot', view: { re: '0', im: '1' } };
const ANIMATIONS = {
  zoom: {
    ...PRESET_2D,
    animation: createAnimation(20, { view: { radius: '1e-2' } }, { view: { radius: '2e-4', rotation: 40 } }),
  },
  pan: { ...PRESET_2D, animation: createAnimation(3, { view: { radius: '1e-2' } }, { view: { re: '0.01' } }) },
  flight: {
    scene: 'mandelbox',
    shading: 'headlight',
    animation: createAnimation(3, {}, { camera: { position: [9, 7, 10] } }),
  },
};

const SHARD_COMMAND = 'animate view.json -o shards --size 32x18 --shard {}/2';

async function expectShardsToEqualOneRun({ resolvePath, run }, frameCount) {
  expect(await run('animate view.json -o whole --size 32x18')).toEqual(QUIET_SUCCESS);
  const frames = Array.from({ length: frameCount }, (_, index) => `${String(index).padStart(5, '0')}.png`);
  expect(readdirSync(resolvePath('whole'))).toEqual(frames);
  expect(readDirectoryContents(resolvePath('shards'))).toEqual(readDirectoryContents(resolvePath('whole')));
}

test.for(['zoom', 'pan'])('animate --shard writes the same bytes as one run for a %s', async (name) => {
  const workspace = createWorkspace(ANIMATIONS[name]);
  const { fps } = ANIMATIONS[name].animation;
  expect(await workspace.run(SHARD_COMMAND.replace('{}', '2'))).toEqual(QUIET_SUCCESS);
  const writtenIndices = readdirSync(workspace.resolvePath('shards')).map((frame) => Number.parseInt(frame));
  expect(writtenIndices, 'the second half alone').toEqual(Array.from({ length: fps + 1 }, (_, index) => fps + index));
  expect(await workspace.run(SHARD_COMMAND.replace('{}', '1'))).toEqual(QUIET_SUCCESS);
  await expectShardsToEqualOneRun(workspace, 2 * fps + 1);
});

test.runIf(isInstalled('parallel'))(
  'animate --shard under GNU parallel writes the same bytes as one run for a 3D flight',
  async () => {
    const workspace = createWorkspace(ANIMATIONS.flight);
    const command = [process.execPath, COMMAND, ...SHARD_COMMAND.split(' ')];
    execFileSync('parallel', ['--quote', '--halt', 'now,fail=1', ...command, ':::', '1', '2'], {
      cwd: workspace.resolvePath(),
    });
    await expectShardsToEqualOneRun(workspace, 7);
  },
);

test('animate resumes after SIGKILL without rewriting complete frames', async () => {
  const { resolvePath, start } = createWorkspace(PRESET_2D);
  // This has 86 million frames, so no run ends before it is killed.
  const commandLine = 'animate view.json -o frames --size 16x9 --zoom 86400 --fps 1000 --frame-by-frame';
  const countFrames = () => globSync('frames/*.png', { cwd: resolvePath() }).length;

  async function runUntil(isDone) {
    const child = start(commandLine, { ...process.env, NODE_OPTIONS: '--max-old-space-size=200' });
    const stderr = text(child.stderr);
    await expect.poll(() => child.exitCode !== null || isDone()).toBe(true);
    child.kill('SIGKILL');
    expect(await stderr).toBe('');
  }

  await runUntil(() => existsSync(resolvePath('frames/00000.png')));
  const { ino, mtimeMs } = statSync(resolvePath('frames/00000.png'));
  const frameCount = countFrames();
  await runUntil(() => countFrames() > frameCount + 20);
  expect(statSync(resolvePath('frames/00000.png'))).toMatchObject({ ino, mtimeMs });
});

test('animate rewrites only missing and truncated frames', async () => {
  const { resolvePath, run } = createWorkspace(ANIMATIONS.flight);
  const commandLine = 'animate view.json -o frames --size 32x18';
  await run(commandLine);
  const expected = readDirectoryContents(resolvePath('frames'));
  const { ino, mtimeMs } = statSync(resolvePath('frames/00000.png'));
  truncateSync(resolvePath('frames/00001.png'), 300);
  renameSync(resolvePath('frames/00006.png'), resolvePath('frames/00006.png.partial'));
  expect(await run(commandLine)).toEqual(QUIET_SUCCESS);
  expect(readDirectoryContents(resolvePath('frames'))).toEqual(expected);
  expect(statSync(resolvePath('frames/00000.png'))).toMatchObject({ ino, mtimeMs });
  expect((await readImagePreset(readFileSync(resolvePath('frames/00006.png')))).camera.position).toEqual([
    '9',
    '7',
    '10',
  ]);
});

test('animate rejects a directory that holds frames of another size', async () => {
  const { resolvePath, run } = createWorkspace(ANIMATIONS.pan);
  await run('animate view.json -o frames --size 32x18 --shard 1/7');
  expect(await run('animate view.json -o frames --size 32x20 --shard 2/7')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('another preset, size'),
  });
  expect(readdirSync(resolvePath('frames'))).toEqual(['00000.png']);
});

test.runIf(isInstalled('ffmpeg'))('animate --zoom writes a video of a preset without keyframes', async () => {
  const { resolvePath, run } = createWorkspace({ ...PRESET_2D, maxIterations: 50 });
  expect(await run('animate view.json -o video.webm --zoom 1 --fps 5 --size 32x18')).toEqual(QUIET_SUCCESS);
  expect(probeVideo(resolvePath('video.webm'))).toEqual({ width: 32, height: 18, frames: 6, seconds: 1.2 });
  expect(readdirSync(resolvePath())).toEqual(['video.webm', 'view.json']);
});

test('animate rejects a shader in a later keyframe before writing a frame', async () => {
  const distanceFunction = { code: 'fn estimate(point: vec3f) -> f32 { return length(point) - 4; }' };
  const { resolvePath, run } = createWorkspace({
    ...ANIMATIONS.flight,
    animation: createAnimation(1, {}, { distanceFunction }),
  });
  expect(await run('animate view.json -o frames --size 32x18')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('--allow-code'),
  });
  expect(readdirSync(resolvePath('frames'))).toEqual([]);
});
