import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { benchPreset } from './measure-command.ts';
import { selectMedian } from './statistics.ts';

/** The frame time of each Mandelbulb3D preset in `directory`. The command prints the error of one that fails. */
export async function benchMandelbulb3dPresets(
  directory = 'tests/fixtures/mandelbulb3d',
  size = '1920x1080',
  mb3dDirectory?: string,
): Promise<void> {
  const options = { size, ...(mb3dDirectory && { 'mb3d-directory': mb3dDirectory }) };
  const results = [];
  for (const name of readdirSync(directory).filter((file) => /\.m3p$/i.test(file))) {
    const result = await benchPreset(resolve(directory, name), options).catch(() => undefined);
    if (result) results.push(result);
    console.log(`${name}: ${result ? `${result.milliseconds} ms` : 'not rendered'}`);
  }
  const median = selectMedian(results, ({ milliseconds }) => milliseconds);
  if (!median) throw new Error(`${directory} has no .m3p file that can be rendered`);
  const maxTime = Math.max(...results.map(({ milliseconds }) => milliseconds));
  console.log(
    `${results.length} Mandelbulb3D presets at ${size} on ${median.adapter}: the median is ${median.milliseconds.toFixed(2)} ms, and the maximum ${maxTime.toFixed(2)} ms`,
  );
}
