import { readJson, type PresetInput } from './fixtures.ts';
import { benchPreset } from './measure-command.ts';
import { printTable } from './table.ts';

/** Each has a radius of 1e-30 and a mean iteration count of about 1,000 to 1,500. The first is the power-2 Mandelbrot set. */
const VIEWS = readJson<Record<string, PresetInput>>(new URL('formula-views.json', import.meta.url));

/** A cold view of each 2D formula, at equal depth and similar iteration counts. */
export async function benchFormulas(size = '1920x1080'): Promise<void> {
  const results = [];
  for (const [name, view] of Object.entries(VIEWS)) {
    results.push({ name, ...(await benchPreset({ scene: 'mandelbrot', ...view, maxIterations: 3000 }, { size })) });
  }
  const { adapter, milliseconds: baseline } = results[0]!;
  console.log(`Cold views at ${size} on ${adapter}:\n`);
  printTable(
    ['formula', 'milliseconds', 'relative to the Mandelbrot set'],
    results.map(({ name, milliseconds }) => [
      name,
      milliseconds.toFixed(2),
      `${(milliseconds / baseline).toFixed(1)}×`,
    ]),
  );
}
