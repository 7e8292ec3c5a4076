import { expect, onTestFinished, test, vi } from 'vitest';
import { computeLog2 } from '../../src/bignum/decimal.ts';
import { getStateAt, ReferenceTracer } from '../../src/perturbation/reference-tracer.ts';
import { buildChunk } from '../../src/perturbation/table/build-chunk.ts';
import { startThread } from '../../src/platform/node/node-host.ts';
import { ThreadTeamPool } from '../../src/renderers/thread-team-pool.ts';
import { loadFixture } from '../support/mandelbrot-oracle.ts';

function createRequest(file, chunkSteps) {
  const { formula, hybrid, julia, escapeRadius, view } = loadFixture(file).preset;
  const extent = { viewTransform: [1, 0, 0, 1], log2Extent: computeLog2(view.radius), detailBits: 32 };
  return {
    formula,
    hybrid,
    julia,
    escapeRadius,
    centre: { re: view.re, im: view.im },
    ...extent,
    chunkSteps,
    usesBla: true,
  };
}

test.each(['09-flake-8e-158.json', '19-julia-1e-56.json', 'hybrid-ship-1e-30.json'])(
  'every chunk of %s is the same when it is traced again from its checkpoint',
  (file) => {
    const request = createRequest(file, 101);
    const tracer = new ReferenceTracer(request);
    while (!tracer.progress.isComplete) {
      const trace = tracer.traceChunk(Infinity);
      const resumedTracer = new ReferenceTracer(request, getStateAt(structuredClone(trace.checkpoint)));
      expect(buildChunk(request, resumedTracer.traceChunk(Infinity)).points).toEqual(buildChunk(request, trace).points);
    }
    expect(tracer.progress.steps).toBeGreaterThan(101);
  },
);

test('a tracer that is interrupted within a chunk resumes from a copy of its state', () => {
  const request = createRequest('06-spirals-1e-30.json', 2 ** 16);
  const tracer = new ReferenceTracer(request);
  let time = 0;
  using _clock = vi.spyOn(performance, 'now').mockImplementation(() => time++);
  expect(tracer.traceChunk(2)).toBeUndefined();
  expect(tracer.state.orbits[0].steps).toBeGreaterThan(1);
  const resumedTracer = new ReferenceTracer(request, structuredClone(tracer.state));
  expect(resumedTracer.traceChunk(Infinity).orbits).toEqual(new ReferenceTracer(request).traceChunk(Infinity).orbits);
});

test('a worker with helper threads traces the same points as one thread', async () => {
  vi.stubGlobal('navigator', { hardwareConcurrency: 8 });
  onTestFinished(() => vi.unstubAllGlobals());
  const startWorker = vi.fn(() => startThread(new URL('../../src/platform/node/worker.ts', import.meta.url)));
  using pool = new ThreadTeamPool({ startWorker });
  const request = createRequest('12-misiurewicz-1e-5000.json', 1000);
  pool.startHelpers(-request.log2Extent);
  expect(startWorker).toHaveBeenCalledTimes(4);
  let { trace } = await pool.run((tasks) => tasks.traceChunk(1, Infinity, { request }));
  while (!trace) ({ trace } = await pool.run((tasks) => tasks.traceChunk(1, Infinity)));
  expect(trace.orbits).toEqual(new ReferenceTracer(request).traceChunk(Infinity).orbits);
});
