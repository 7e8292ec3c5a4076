import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { startThread } from '../../src/platform/node/node-host.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { createFullViewport } from '../../src/renderers/scene-renderer.ts';
import { WorkerPool } from '../../src/renderers/worker-pool.ts';
import { openExporter } from '../support/exporter.ts';
import { openTestHost } from '../support/gpu.ts';

const startFaultyWorker = () => startThread(new URL('../support/faulty-worker.ts', import.meta.url));
const startMissingWorker = () => startThread(new URL('./missing.ts', import.meta.url));
/** Like a worker whose script is still downloading: it neither answers nor fails. */
const startStalledWorker = () => ({ endpoint: new MessageChannel().port1, onFailure() {}, terminate() {} });

describe('WorkerPool', () => {
  function createPool(size, startWorker = startFaultyWorker) {
    const pool = new WorkerPool(startWorker, size);
    onTestFinished(() => pool.dispose());
    return pool;
  }
  const getThreadId = (pool, workerIndex) => pool.run((tasks) => tasks.getThreadId(), workerIndex);

  test('reuses an idle thread, and spreads concurrent calls over at most `size` threads', async () => {
    const pool = createPool(2);
    const first = await getThreadId(pool);
    expect(await getThreadId(pool)).toBe(first);
    const threadIds = await Promise.all([1, 2, 3, 4].map(() => getThreadId(pool)));
    expect(threadIds).toEqual([first, first + 1, first, first + 1]);
    expect(await getThreadId(pool, 3)).toBe(first + 1);
  });

  test('keeps a thread whose task throws', async () => {
    const pool = createPool(1);
    const threadId = await getThreadId(pool);
    await expect(pool.run((tasks) => tasks.throwError())).rejects.toThrow('thrown by the task');
    expect(await getThreadId(pool)).toBe(threadId);
  });

  test.for([
    ['crash', 'thrown by the task'],
    ['exit', 'it exited with status 3'],
  ])('rejects every pending call on %s, and starts a new thread for the next', async ([task, cause]) => {
    const pool = createPool(1);
    const threadId = await getThreadId(pool);
    const results = await Promise.allSettled(['neverSettle', task].map((name) => pool.run((tasks) => tasks[name]())));
    expect(results.map(({ reason }) => reason.message)).toEqual(Array(2).fill(`a worker thread failed: ${cause}`));
    expect(await getThreadId(pool)).not.toBe(threadId);
  });

  test('rejects pending and later calls once disposed', async () => {
    const pool = createPool(1);
    const pending = pool.run((tasks) => tasks.neverSettle());
    pool.dispose(new Error('cancelled'));
    await expect(pending).rejects.toThrow('cancelled');
    await expect(getThreadId(pool)).rejects.toThrow('cancelled');
  });
});

describe('an export', () => {
  const viewport = createFullViewport({ width: 8, height: 8 });
  // A view wider than 1e-391 may need no worker.
  const createDeepPreset = (radius) => createPreset('mandelbrot', { view: { re: '0', im: '1', radius } });
  const pixels = { width: 1, height: 1, depth: 8, rgba: new Uint8Array(4) };
  let host;
  beforeAll(async () => (host = await openTestHost()));

  test('fails when its reference worker cannot load, and the same renderer draws the next view', async () => {
    const exporter = openExporter(host, 'mandelbrot');
    const startWorker = vi.spyOn(exporter.host, 'startWorker').mockImplementation(startMissingWorker);
    await expect(exporter.renderTile(createDeepPreset('1e-400'), viewport)).rejects.toThrow(
      /worker thread failed.*missing/,
    );
    startWorker.mockRestore();
    const expected = await openExporter(host, 'mandelbrot').renderTile(createDeepPreset('7e-401'), viewport);
    expect(await exporter.renderTile(createDeepPreset('7e-401'), viewport)).toEqual(expected);
  });

  test('fails when its encoder cannot load', async () => {
    const { encoders } = openExporter({ ...host, startEncoder: startMissingWorker }, 'mandelbrot');
    await expect(encoders.encodePng(pixels)).rejects.toThrow('a worker thread failed');
  });

  test('can be cancelled while its workers do not answer', async () => {
    const stalledHost = { ...host, startWorker: startStalledWorker, startEncoder: startStalledWorker };
    const exporter = openExporter(stalledHost, 'mandelbrot');
    const calls = [exporter.renderTile(createDeepPreset('1e-400'), viewport), exporter.encoders.encodePng(pixels)];
    await expect.poll(() => exporter.renderer.renderFrame().activity).toBe('Reference orbit');
    exporter.abort(new Error('cancelled'));
    const results = await Promise.allSettled(calls);
    expect(results.map(({ reason }) => reason.message)).toEqual(['cancelled', 'cancelled']);
  });
});
