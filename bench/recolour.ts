import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { benchPreset } from './measure-command.ts';

const COLOURING_DIRECTORY = join(import.meta.dirname, '../public/looks');

/** The time from a change of colouring to the new image on the GPU, for each bundled colouring. */
export async function benchRecolour(size = '3840x2160'): Promise<void> {
  for (const name of readdirSync(COLOURING_DIRECTORY)) {
    const { adapter, milliseconds } = await benchPreset(join(COLOURING_DIRECTORY, name), { size, change: 'look' });
    console.log(`${adapter}: ${name} recolours ${size} in ${milliseconds} ms`);
  }
}
