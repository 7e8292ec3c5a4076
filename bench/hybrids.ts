import { readDeepZoomPreset, type PresetInput } from './fixtures.ts';
import { benchPreset } from './measure-command.ts';
import { printTable } from './table.ts';

const SHIP = { id: 'burning-ship' };
const CUSTOM_SHIP = { id: 'custom', reBefore: 'abs', imBefore: 'abs' };
const CUSTOM_MANDELBROT = { id: 'custom', reBefore: 'negate', imBefore: 'negate' };
const STRIPES = { orbitStatistic: { kind: 'stripe', memory: 32 } };

/**
 * A fixture, the feature that is added to it, and its number of reference orbits. Each hybrid spells its fixture's
 * formula in two ways, so that it has the same image and iteration counts.
 */
const CASES: [name: string, fixture: string, feature: object, orbitCount: number][] = [
  ['stripe average', '02-seahorse-1e-5', STRIPES, 1],
  ['stripe average', '11-star-2e-1000', STRIPES, 1],
  ['hybrid', '02-seahorse-1e-5', { hybrid: [{ count: 2 }, CUSTOM_MANDELBROT] }, 3],
  ['hybrid', '06-spirals-1e-30', { hybrid: [{ count: 2 }, CUSTOM_MANDELBROT] }, 3],
  ['hybrid', '15-ship-1e-50', { hybrid: [SHIP, CUSTOM_SHIP] }, 2],
];

/** Cold views with a stripe average or as a hybrid, against the same view without. */
export async function benchHybrids(size = '1920x1080'): Promise<void> {
  const rows = [];
  let adapter;
  for (const [name, fixture, feature, orbitCount] of CASES) {
    const preset: PresetInput = readDeepZoomPreset(fixture);
    const plain = await benchPreset(preset, { size });
    const extended = await benchPreset({ ...preset, ...feature }, { size });
    const ratios = [extended.milliseconds / plain.milliseconds, extended.stages.pixels! / plain.stages.pixels!];
    const times = [plain, extended].map(({ milliseconds }) => milliseconds.toFixed(2));
    rows.push([name, fixture, orbitCount, ...times, ...ratios.map((ratio) => `${ratio.toFixed(2)}×`)]);
    adapter = plain.adapter;
  }
  console.log(`Cold views at ${size} on ${adapter}:\n`);
  printTable(['feature', 'fixture', 'orbits', 'plain, ms', 'with it, ms', 'ratio', 'ratio of the pixel stage'], rows);
}
