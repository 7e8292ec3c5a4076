import { join } from 'node:path';
import type { Preset } from '../../presets/preset.ts';

/** The keys of each renderer's `readRaw`, which are needed to lock the files before the renderer starts. */
function getRawArrayNames(preset: Preset): string[] {
  if (preset.scene === 'mandelbrot')
    return ['iterations', 'smooth', 'distance', ...(preset.orbitStatistic ? ['statistic'] : [])];
  return preset.shading === 'path-traced' ? ['depth', 'radiance'] : ['depth'];
}

/** The arrays that have more than one value per pixel. */
export const RAW_CHANNEL_COUNTS: Record<string, number> = { radiance: 3 };

/** The files that `--raw` writes, by array name. */
export function getRawArrayPaths(directory: string, preset: Preset): Record<string, string> {
  return Object.fromEntries(getRawArrayNames(preset).map((name) => [name, join(directory, `${name}.npy`)]));
}
