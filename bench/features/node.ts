import { join } from 'node:path';
import { createTemporaryDirectory } from '../../scripts/temporary-directory.ts';
import type * as NodeLibrary from '../../src/library/node/index.ts';
import { measureSubcommand } from '../measure-command.ts';
import type { Task } from './tasks.ts';

const LIBRARY_URL = new URL('../../dist/cli/node.js', import.meta.url);

interface Call {
  subcommand: string;
  functionName: 'exportImage' | 'renderAnimation' | 'exportMesh' | 'exportMutations';
  options: { output: string; resolution?: number; count?: number; seed?: number };
}

function createCall(task: Task, directory: string): Call {
  const output = join(directory, 'output');
  switch (task.kind) {
    case 'image':
      return { subcommand: 'render', functionName: 'exportImage', options: { output: `${output}.${task.format}` } };
    case 'frames':
      return { subcommand: 'animate', functionName: 'renderAnimation', options: { output } };
    case 'mesh':
      return {
        subcommand: 'mesh',
        functionName: 'exportMesh',
        options: { output: `${output}.stl`, resolution: task.resolution },
      };
    case 'variations':
      return { subcommand: 'mutate', functionName: 'exportMutations', options: { output, count: task.count, seed: 1 } };
  }
}

/** Returns the seconds from the start of the process to its end. */
export async function measureInCommand(task: Task): Promise<number> {
  using directory = createTemporaryDirectory();
  const { subcommand, options } = createCall(task, directory.path);
  return (await measureSubcommand(subcommand, task.preset, options)).seconds;
}

/** Returns the seconds of a call to the built library after one for `warmUpTask`. A first call is as the command. */
export async function measureInLibrary(task: Task, warmUpTask: Task): Promise<number> {
  await measureCall(warmUpTask);
  return measureCall(task);
}

async function measureCall(task: Task): Promise<number> {
  using directory = createTemporaryDirectory();
  const { functionName, options } = createCall(task, directory.path);
  const library: typeof NodeLibrary = await import(LIBRARY_URL.href);
  const startTime = performance.now();
  await library[functionName](task.preset as NodeLibrary.PresetSource, options);
  return (performance.now() - startTime) / 1000;
}
