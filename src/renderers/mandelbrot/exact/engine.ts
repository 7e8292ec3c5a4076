import type { ComputeNode } from 'three/webgpu';
import { LANES } from '../../../bignum/gpu/format.ts';
import { getEscapeRadius, resolveIteration } from '../../../formulas/2d/iteration-spec.ts';
import { MAX_BINDING_BYTES } from '../../../materials/gpu/buffer.ts';
import { ResourceStack } from '../../../materials/gpu/resource-stack.ts';
import { Counter, ExactBindings } from '../../../materials/mandelbrot/exact/bindings.ts';
import { createExactPass } from '../../../materials/mandelbrot/exact/iterate-pass.ts';
import { getRowsPerWorkgroup } from '../../../materials/mandelbrot/exact/interpreter.ts';
import { compileProgram } from '../../../materials/mandelbrot/exact/program.ts';
import { getKernelVariant } from '../../../materials/mandelbrot/iterate/variant.ts';
import type { Accumulator } from '../../../materials/mandelbrot/statistics/accumulator.ts';
import { setRotations } from '../../../materials/mandelbrot/phases.ts';
import type { Size } from '../../../math/geometry.ts';
import type { MandelbrotPreset } from '../../../presets/preset.ts';
import type { Host } from '../../host.ts';
import { WorkBudget, type WorkBudgetPolicy } from '../../work-budget.ts';
import { computeFrameConstants } from './frame-constants.ts';

export interface ExactJob {
  /** `preset.engine` selects the number format: floating point for `exact-float`, otherwise fixed point. */
  preset: MandelbrotPreset;
  frame: Size;
  /** x and y in pixels from the frame's top left, for at most `MAX_TILE_PIXELS` points. */
  points: Float32Array;
  maxIterations: number;
  /** Computes the preset's orbit statistic, which is otherwise ignored. */
  accumulator?: Accumulator;
  signal?: AbortSignal;
  /** Receives the fraction of `points` that is finished. */
  onProgress?(progress: number): void;
}

/** Iterates every point directly in arbitrary precision. It shares no approximation with the perturbation engine. */
export interface ExactEngine {
  /** Returns four packed words per point, followed by four f32 per point if there is an `accumulator`. Jobs run sequentially. */
  iterate(job: ExactJob): Promise<Uint32Array>;
  dispose(): void;
}

const MAX_ROWS = MAX_BINDING_BYTES / (16 * LANES);
const MAX_WORKGROUPS = 2048;
const DISPATCH_MILLISECONDS = 30;

/** Work is in iterations per thread. A job starts with one, whose cost depends on its precision, and at most doubles it. */
const createDispatchPolicy = (maxBatchMilliseconds: number): WorkBudgetPolicy => ({
  initialRate: 1,
  minRate: 0,
  maxRate: Infinity,
  trialMilliseconds: 1,
  maxGrowth: 2,
  maxBatchMilliseconds,
});

export function createExactEngine({ gpuRenderer }: Pick<Host, 'gpuRenderer'>): ExactEngine {
  const resources = new ResourceStack();
  const bindings = resources.add(new ExactBindings(gpuRenderer));
  const largeBuffers = [bindings.memory, bindings.points, bindings.results];
  const passes = new Map<string, ComputeNode>();
  const disposeController = new AbortController();
  let lastJob: Promise<unknown> = Promise.resolve();

  /** Writes the buffers and uniforms, and returns the pass with as many workgroups as fit in one storage binding. */
  function preparePass({ preset, frame, points, maxIterations, accumulator }: ExactJob): ComputeNode {
    const format = preset.engine === 'exact-float' ? 'floating' : 'fixed';
    const { blocks, words, pixel } = computeFrameConstants(preset, frame, format);
    const pointCount = points.length / 2;
    const spec = resolveIteration(preset);
    const variant = getKernelVariant(preset, bindings.rotations);
    const program = compileProgram(spec, variant.isJulia);
    const { instructions, registerCount } = program;
    const workgroupRows = getRowsPerWorkgroup(registerCount, blocks);
    const workgroupCount = Math.min(
      Math.ceil(pointCount / LANES),
      Math.floor((MAX_ROWS - blocks - 1) / workgroupRows),
      MAX_WORKGROUPS,
    );

    bindings.memory.resize(LANES * (blocks + 1 + workgroupCount * workgroupRows));
    bindings.memory.write(words);
    bindings.instructions.extend(instructions, 0);
    setRotations(bindings.rotations, spec);
    bindings.workgroupRows.value = workgroupRows;
    bindings.points.resize(pointCount);
    bindings.points.write(points);
    bindings.results.resize(accumulator ? 2 * pointCount : pointCount);
    bindings.counters.write(new Uint32Array(2));
    bindings.pointCount.value = pointCount;
    bindings.blocks.value = blocks;
    bindings.maxIterations.value = maxIterations;
    bindings.escapeRadius.value = getEscapeRadius(preset);
    bindings.pixelSteps.value.fromArray(pixel.mantissa);
    bindings.pixelExponent.value = pixel.exponent;

    const key = [variant.key, format, accumulator !== undefined].join();
    const pass = passes.getOrInsertComputed(key, () =>
      resources.add(createExactPass(bindings, { program, variant, format, accumulator })),
    );
    pass.dispatchSize = [workgroupCount, 1, 1];
    return pass;
  }

  async function readFinishedCount(): Promise<{ finished: number; milliseconds: number }> {
    const startTime = performance.now();
    const finished = new Uint32Array(await bindings.counters.read())[Counter.finished]!;
    return { finished, milliseconds: performance.now() - startTime };
  }

  async function runJob(job: ExactJob): Promise<Uint32Array> {
    const throwIfAborted = (): void =>
      [disposeController.signal, job.signal].forEach((signal) => signal?.throwIfAborted());
    const pointCount = job.points.length / 2;
    throwIfAborted();
    if (pointCount === 0) return new Uint32Array();
    try {
      const pass = preparePass(job);
      // Measures the read-back latency, up to 100 ms in some browsers. The first read also waits for the uploads.
      await readFinishedCount();
      const targetMilliseconds = DISPATCH_MILLISECONDS + 2 * (await readFinishedCount()).milliseconds;
      const budget = new WorkBudget(createDispatchPolicy(targetMilliseconds));
      for (let isFirst = true; ; isFirst = false) {
        throwIfAborted();
        const steps = Math.ceil(budget.getWork(targetMilliseconds));
        bindings.steps.value = steps;
        bindings.isFirstDispatch.value = Number(isFirst);
        gpuRenderer.compute(pass);
        const { finished, milliseconds } = await readFinishedCount();
        job.onProgress?.(finished / pointCount);
        if (finished === pointCount) return new Uint32Array(await bindings.results.read());
        budget.recordBatch(steps, milliseconds);
      }
    } finally {
      for (const buffer of largeBuffers) buffer.resize(1);
    }
  }

  return {
    iterate(job) {
      const results = lastJob.then(() => runJob(job));
      lastJob = results.catch(() => {});
      return results;
    },
    dispose() {
      disposeController.abort();
      void lastJob.then(() => resources.dispose());
    },
  };
}
