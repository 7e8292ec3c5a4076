import { benchPreset } from './measure-command.ts';
import { thresholdPresets } from './perturbation-threshold.ts';
import { printTable } from './table.ts';

/** The cost of 3D perturbation per iteration: the two images have the same rays, steps and iterations. */
export async function benchDeepFlight(size = '1920x1080'): Promise<void> {
  const { adapter, milliseconds: f32 } = await benchPreset(thresholdPresets.f32, { size });
  const { milliseconds: perturbation } = await benchPreset(thresholdPresets.perturbation, { size });
  console.log(`One view on each side of the perturbation threshold, at ${size} on ${adapter}:\n`);
  printTable(
    ['f32', 'perturbation', 'ratio'],
    [[`${f32} ms`, `${perturbation} ms`, `${(perturbation / f32).toFixed(2)}×`]],
  );
}
