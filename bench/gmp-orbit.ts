import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { computeLog2 } from '../src/bignum/decimal.ts';
import type { View2D } from '../src/presets/mandelbrot/view.ts';
import { selectMedian } from './statistics.ts';

/** Native programs keep this many bits beyond the view's depth. */
const GUARD_BITS = 64;

export type GmpTimer = (view: Pick<View2D, 're' | 'im' | 'radius'>, stepCount: number) => number;

/** Builds `gmp-orbit.c` in `directory`, and returns a function that runs it. Needs a C compiler and GMP's headers. */
export function compileGmpTimer(directory: string): GmpTimer | undefined {
  const program = join(directory, 'gmp-orbit');
  if (spawnSync('cc', ['-O2', join(import.meta.dirname, 'gmp-orbit.c'), '-o', program, '-lgmp']).status !== 0)
    return undefined;
  return ({ re, im, radius }, stepCount) => {
    const bits = Math.round(GUARD_BITS - computeLog2(radius));
    const output = execFileSync(program, [re, im, String(bits), String(stepCount)], { encoding: 'utf8' });
    return selectMedian(output.trim().split('\n').map(Number), Number)!;
  };
}
