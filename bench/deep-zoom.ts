import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename } from 'node:path';
import { createTemporaryDirectory } from '../scripts/temporary-directory.ts';
import { FIXTURE_DIRECTORY, readDeepZoomPreset } from './fixtures.ts';
import { compileGmpTimer, type GmpTimer } from './gmp-orbit.ts';
import { benchPreset } from './measure-command.ts';
import { printTable } from './table.ts';

interface Baseline {
  /** Milliseconds at 1920 × 1080 on an H200, from each program's own engine: Fraktaler 3, then FractalShark's fastest. */
  times: [number, number];
  /** The length of the reference orbit, where it is long enough to time against GMP. */
  orbitSteps?: number;
}

const BASELINES: Record<string, Baseline> = {
  '02-seahorse-1e-5': { times: [16, 2.2] },
  '04-julia-island-1e-14': { times: [12, 2.7] },
  '06-spirals-1e-30': { times: [54, 12], orbitSteps: 11_177 },
  '08-rings-1e-100': { times: [36, 7.9], orbitSteps: 11_381 },
  '11-star-2e-1000': { times: [84, 17], orbitSteps: 4_499 },
  '13-dragon-4m-iterations': { times: [5680, 1192], orbitSteps: 2_046_925 },
};

const roundTime = (milliseconds: number): number => Number(milliseconds.toPrecision(3));

/** Six cold views against the baselines, and a pan of each. A `selection` of `all` times every fixture. */
export async function benchDeepZoom(selection = 'baselines', size = '1920x1080'): Promise<void> {
  using directory = createTemporaryDirectory();
  const timeGmp = compileGmpTimer(directory.path);
  const fixtureNames = readdirSync(new URL('deep-zoom/', FIXTURE_DIRECTORY)).map((file) => basename(file, '.json'));
  const rows = [];
  let adapter;
  for (const name of selection === 'all' ? fixtureNames : Object.keys(BASELINES)) {
    const preset = readDeepZoomPreset(name);
    const { times, orbitSteps } = BASELINES[name] ?? {};
    const { milliseconds, stages, ...cold } = await benchPreset(preset, { size });
    const pan = await benchPreset(preset, { size, change: 'pan' });
    const gmpTime = orbitSteps && timeGmp?.(preset.view as Parameters<GmpTimer>[0], orbitSteps);
    rows.push([
      name,
      roundTime(milliseconds),
      ...(times?.map((time) => `${time} (${(time / milliseconds).toFixed(1)}×)`) ?? ['', '']),
      ['orbit', 'table', 'pixels'].map((stage) => roundTime(stages[stage]!)).join(' / '),
      gmpTime ? `${roundTime(gmpTime)} (${(gmpTime / stages.orbit!).toFixed(1)}×)` : '',
      roundTime(pan.milliseconds),
    ]);
    adapter = cold.adapter;
  }
  console.log(`Cold views at ${size} on ${adapter} with ${availableParallelism()} cores, in milliseconds.`);
  console.log('Fraktaler 3 and FractalShark did not run here: their times are quoted from an H200.');
  console.log(timeGmp ? 'GMP ran here, on one core.\n' : "GMP's column needs a C compiler and GMP's headers.\n");
  printTable(['view', 'studio', 'Fraktaler 3', 'FractalShark', 'orbit / table / pixels', 'GMP orbit', 'pan'], rows);
}
