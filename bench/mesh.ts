import { statSync } from 'node:fs';
import { join } from 'node:path';
import { createTemporaryDirectory } from '../scripts/temporary-directory.ts';
import type { PresetInput } from './fixtures.ts';
import { formatMeasurement, measureSubcommand, type CommandOptions } from './measure-command.ts';
import { printTable } from './table.ts';

const MANDELBOX = { scene: 'mandelbox', iterations: 15 };
const MANDELBULB = { scene: 'mandelbox', formulas: [{ id: 'mandelbulb' }], iterations: 8 };
const WHOLE_SURFACE = { 'keep-cavities': true, bounds: '-6.2,-6.2,-6.2,6.2,6.2,6.2' } as const;

const CASES: [name: string, preset: PresetInput, extension: string, options: CommandOptions][] = [
  ['Mandelbox, 512, with cavities', MANDELBOX, 'ply', { ...WHOLE_SURFACE, resolution: 512 }],
  ['Mandelbox, 1024, with cavities', MANDELBOX, 'ply', { ...WHOLE_SURFACE, resolution: 1024 }],
  ['Mandelbox, defaults', MANDELBOX, 'stl', {}],
  ['Mandelbulb, 512, for printing', MANDELBULB, 'stl', { resolution: 512, millimetres: 80, 'largest-piece': true }],
  ['Mandelbulb, 200,000 triangles', MANDELBULB, 'glb', { 'max-triangles': 200_000 }],
  ['Mandelbox, 200,000 triangles', MANDELBOX, 'glb', { 'max-triangles': 200_000 }],
];

/** The `mesh` command, from the start of the process to the file. */
export async function benchMesh(): Promise<void> {
  const rows = [];
  for (const [name, preset, extension, options] of CASES) {
    using directory = createTemporaryDirectory();
    const output = join(directory.path, `mesh.${extension}`);
    const measurement = await measureSubcommand('mesh', preset, { ...options, output });
    rows.push([name, extension, `${(statSync(output).size / 1e6).toFixed(0)} MB`, formatMeasurement(measurement)]);
  }
  printTable(['mesh', 'format', 'file', 'time'], rows);
}
