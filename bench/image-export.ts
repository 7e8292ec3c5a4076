import { statSync } from 'node:fs';
import { join } from 'node:path';
import { createTemporaryDirectory } from '../scripts/temporary-directory.ts';
import { readDeepZoomPreset } from './fixtures.ts';
import { formatMeasurement, measureSubcommand } from './measure-command.ts';

/** The time and peak memory of a large `render`, from its start to the finished file. */
export async function benchImageExport(size = '18316x27046'): Promise<void> {
  using directory = createTemporaryDirectory();
  const output = join(directory.path, 'image.png');
  const measurement = await measureSubcommand('render', readDeepZoomPreset('02-seahorse-1e-5'), { output, size });
  const fileMegabytes = (statSync(output).size / 1e6).toFixed(0);
  console.log(
    `An image of ${size} at 8 samples per pixel: ${formatMeasurement(measurement)}, a file of ${fileMegabytes} MB`,
  );
}
