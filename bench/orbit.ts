import { join } from 'node:path';
import { createTemporaryDirectory } from '../scripts/temporary-directory.ts';
import { resolveIteration } from '../src/formulas/2d/iteration-spec.ts';
import type { Jacobian } from '../src/perturbation/jacobian.ts';
import { HighPrecisionOrbit } from '../src/perturbation/orbit/high-precision-orbit.ts';
import { readDeepZoomPreset } from './fixtures.ts';
import { formatMeasurement, measureSubcommand } from './measure-command.ts';
import { printTable } from './table.ts';

const BIT_COUNTS = [200, 700, 3400, 16_000, 130_000, 332_000];
const WARM_UP_MILLISECONDS = 100;
const RUN_MILLISECONDS = 200;

/** The CPU's part of a deep zoom: one step of the reference orbit, and the search for an automatic iteration limit. */
export async function benchOrbit(): Promise<void> {
  printTable(
    ['bits', ...BIT_COUNTS.map(String)],
    [['microseconds per step', ...BIT_COUNTS.map((bits) => Number(measureStep(bits).toPrecision(2)))]],
  );

  using directory = createTemporaryDirectory();
  for (const name of ['06-spirals-1e-30', '13-dragon-4m-iterations']) {
    const preset = { ...readDeepZoomPreset(name), maxIterations: 'auto' };
    const measurement = await measureSubcommand('convert', preset, { output: join(directory.path, `${name}.kfr`) });
    console.log(`convert ${name} to .kfr, with an automatic limit: ${formatMeasurement(measurement)}`);
  }
}

/** A view beside the cusp, whose reference orbit of 200 million steps is paged. */
export async function benchLongOrbit(): Promise<void> {
  using directory = createTemporaryDirectory();
  const view = { re: '0.25000000000000024674', im: '0', radius: '3e-26' };
  const options = { size: '8x4', samples: 1, output: join(directory.path, 'view.png') };
  const measurement = await measureSubcommand('render', { scene: 'mandelbrot', view, maxIterations: 250e6 }, options);
  console.log(`An orbit of 200 million steps: ${formatMeasurement(measurement)}`);
}

/** Returns the microseconds of one step on one thread. c is in the main cardioid, so the orbit never escapes. */
function measureStep(bits: number): number {
  const one = 1n << BigInt(bits);
  const identity: Jacobian = { mantissa: [1, 0, 0, 1], exponent: 0 };
  const orbit = new HighPrecisionOrbit({
    spec: resolveIteration({ formula: { id: 'mandelbrot', power: 2 } }),
    startPhase: 0,
    c: [-one / 7n, (one * 7n) / 11n],
    bits,
    guardBits: bits,
    viewJacobian: identity,
    parameterJacobian: identity,
  });

  function measureRun(milliseconds: number): number {
    const [startTime, startStep] = [performance.now(), orbit.state.steps];
    while (performance.now() - startTime < milliseconds) orbit.advance(Infinity);
    return (1000 * (performance.now() - startTime)) / (orbit.state.steps - startStep);
  }

  measureRun(WARM_UP_MILLISECONDS);
  return measureRun(RUN_MILLISECONDS);
}
