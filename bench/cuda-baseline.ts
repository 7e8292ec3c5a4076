import { execFileSync } from 'node:child_process';

export interface CudaBaseline {
  /** A column's heading, which says whether the times were measured or are quoted. */
  heading: string;
  /** Milliseconds at 1920 × 1080, by the name of the view. */
  times: Record<string, number>;
}

/** Runs `program`, which prints one line per view: its name and its milliseconds. Without one, quotes `recordedTimes`. */
export function getCudaBaseline(
  recordedTimes: CudaBaseline['times'],
  program?: string,
  args: string[] = [],
): CudaBaseline {
  if (!program) return { heading: 'CUDA, quoted from an H200', times: recordedTimes };
  const matches = execFileSync(program, args, { encoding: 'utf8' }).matchAll(/^(\S+) +([\d.]+) ms/gm);
  const times = Object.fromEntries(matches.map(([, name, milliseconds]) => [name, Number(milliseconds)]));
  return { heading: 'CUDA, run here', times };
}
