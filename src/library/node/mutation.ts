import { randomInt } from 'node:crypto';
import { extname, join, parse } from 'node:path';
import { range } from 'es-toolkit';
import { z } from 'zod';
import { ALL_TARGETS, DEFAULT_MUTATION_SETTINGS, type MutationTarget } from '../../explore/mutation/settings.ts';
import { GRID_SIZE } from '../../explore/effort.ts';
import { OptionError, validateOptions } from '../../parameters/option-error.ts';
import { OutputLocks } from '../../platform/node/output-locks.ts';
import type { Preset } from '../../presets/preset.ts';
import type { OutputOptions, PreparedJob } from './run-job.ts';

export interface MutationOptions extends OutputOptions {
  /** The number of presets. */
  count?: number;
  /** Random if omitted. */
  seed?: number;
  /** In (0, 1]. */
  strength?: number;
  /** What may change. */
  change?: MutationTarget[];
  /** The numbers of the slots that must not change, from 1. */
  lock?: number[];
  /** Every preset must be exportable to Mandelbulb3D. */
  mandelbulb3d?: boolean;
  /** The path of a PNG contact sheet to write. */
  sheet?: string;
}

/** Each preset holds an open lock file while the job runs. */
const MAX_COUNT = 200;
const MAX_DEFAULT_SEED = 1_000_000;

const optionsSchema = z.object({
  count: z.int().min(1).max(MAX_COUNT).default(GRID_SIZE),
  seed: z
    .int()
    .min(0)
    .default(() => randomInt(MAX_DEFAULT_SEED)),
  strength: z.number().positive().max(1).default(DEFAULT_MUTATION_SETTINGS.strength),
  change: z.array(z.enum(ALL_TARGETS)).default(ALL_TARGETS),
  lock: z.array(z.int().min(1)).default([]),
  mandelbulb3d: z.boolean().default(false),
});

export async function prepareMutationJob(preset: Preset, options: MutationOptions): Promise<PreparedJob> {
  const { output, sheet, inputPaths = [] } = options;
  const { count, seed, strength, change, lock, mandelbulb3d } = validateOptions(optionsSchema, options);
  const missingSlot = lock.find((number) => preset.scene !== 'mandelbox' || number > preset.formulas.length);
  if (missingSlot) throw new OptionError('lock', `this preset has no slot ${missingSlot}`);
  if (mandelbulb3d && preset.scene !== 'mandelbox')
    throw new OptionError('mandelbulb3d', 'Mandelbulb3D draws only 3D views');
  if (sheet !== undefined && extname(sheet).toLowerCase() !== '.png')
    throw new OptionError('sheet', 'the name must end in .png');
  // With the input and the seed in the names, a run replaces only the results of the same parent and seed.
  const baseName = `${parse(inputPaths[0] ?? 'mutation').name}-${seed}`;
  const paths = range(1, count + 1).map((number) =>
    join(output, `${baseName}-${String(number).padStart(3, '0')}.json`),
  );
  await using locks = new OutputLocks(inputPaths);
  await locks.lockFilesInDirectory(output, sheet ? [...paths, sheet] : paths);
  const settings = {
    strength,
    targets: change,
    lockedSlots: lock.map((number) => number - 1),
    requiresMandelbulb3d: mandelbulb3d,
  };
  return {
    job: { kind: 'mutation', scene: preset.scene, preset, settings, seed, paths, sheetPath: sheet },
    locks: locks.move(),
  };
}
