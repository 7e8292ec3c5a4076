import { join } from 'node:path';
import { createTemporaryDirectory } from '../scripts/temporary-directory.ts';
import { readDeepZoomPreset, type PresetInput } from './fixtures.ts';
import {
  formatMeasurement,
  measureCommand,
  measureSubcommand,
  type CommandOptions,
  type Measurement,
} from './measure-command.ts';
import { selectMedian } from './statistics.ts';

const RUN_COUNT = 3;

/** The command's time from start to exit, and how its time and memory scale with 10 times the work. */
export async function benchCommand(): Promise<void> {
  using directory = createTemporaryDirectory();
  const preset2D = readDeepZoomPreset('02-seahorse-1e-5');
  const preset3D = { scene: 'mandelbox' };
  const measureOutput = (
    subcommand: string,
    preset: PresetInput,
    name: string,
    options: CommandOptions = {},
  ): Promise<Measurement> => measureSubcommand(subcommand, preset, { output: join(directory.path, name), ...options });

  await printMedian('--help', () => measureCommand(['--help']));
  await printMedian('convert to .m3p', () => measureOutput('convert', preset3D, 'view.m3p'));
  await printMedian('render 2D at 1920x1080', () => measureOutput('render', preset2D, '2d.png', { size: '1920x1080' }));
  await printMedian('render 3D at 1920x1080', () => measureOutput('render', preset3D, '3d.png', { size: '1920x1080' }));

  const smallFrame = { size: '640x360', samples: 1 };
  await printScaling('pixels', (factor) => {
    const size = [4800, 2700].map((length) => Math.round(length * Math.sqrt(factor))).join('x');
    return measureOutput('render', preset2D, 'large.png', { size });
  });
  await printScaling('frames', (factor) =>
    measureOutput('animate', preset2D, `frames-${factor}`, { zoom: 10, fps: 10 * factor, ...smallFrame }),
  );
  await printScaling('keyframes', (factor) =>
    measureOutput('animate', createOrbitAnimation(1000 * factor), `keyframes-${factor}`, smallFrame),
  );
}

async function printMedian(label: string, measureRun: () => Promise<Measurement>): Promise<void> {
  const runs = [];
  while (runs.length < RUN_COUNT) runs.push(await measureRun());
  console.log(`${label}: ${formatMeasurement(selectMedian(runs, ({ seconds }) => seconds)!)}`);
}

async function printScaling(quantity: string, measureRun: (factor: number) => Promise<Measurement>): Promise<void> {
  const [base, scaled] = [await measureRun(1), await measureRun(10)];
  const ratio = (scaled.seconds / base.seconds).toFixed(1);
  console.log(
    `10 times the ${quantity}: from ${formatMeasurement(base)} to ${formatMeasurement(scaled)}: ${ratio} times as long`,
  );
}

/** One second of a camera that orbits the Mandelbox. */
function createOrbitAnimation(keyframeCount: number): PresetInput {
  const keyframes = Array.from({ length: keyframeCount }, (_, index) => {
    const time = index / (keyframeCount - 1);
    return { time, camera: { position: [17 * Math.cos(time), 8, 17 * Math.sin(time)].map(String) } };
  });
  return { scene: 'mandelbox', shading: 'headlight', animation: { keyframes } };
}
