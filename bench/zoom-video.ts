import { createTemporaryDirectory } from '../scripts/temporary-directory.ts';
import { readDeepZoomPreset } from './fixtures.ts';
import { benchPreset, formatMeasurement, measureSubcommand } from './measure-command.ts';

/** A 60 s zoom to 1e-100 at 60 frames per second, against cold frames. */
export async function benchZoomVideo(size = '1920x1080'): Promise<void> {
  const preset = readDeepZoomPreset('08-rings-1e-100');
  const options = { zoom: 60, fps: 60, size };
  const { adapter, milliseconds, stages } = await benchPreset(preset, options);
  const ratio = (stages.coldFrame! / milliseconds).toFixed(1);
  console.log(
    `${adapter}: ${milliseconds} ms per frame, ${stages.coldFrame} ms per cold frame: ${ratio} times as fast`,
  );

  using directory = createTemporaryDirectory();
  const measurement = await measureSubcommand('animate', preset, { ...options, output: directory.path, shard: '5/10' });
  console.log(`360 of its frames as PNGs: ${formatMeasurement(measurement)}`);
}
