import type { JobProgress } from '../library/node/index.ts';

const BAR_WIDTH = 30;

export function showProgress({ fraction, timeLeft, isSoftwareAdapter }: JobProgress): void {
  const bar = '█'.repeat(fraction * BAR_WIDTH).padEnd(BAR_WIDTH, '░');
  replaceLine(`${bar} ${Math.floor(fraction * 100)}%  ${timeLeft}${isSoftwareAdapter ? '  (software GPU)' : ''}`);
}

export const clearProgress = (): void => replaceLine('');

/** Writes nothing unless standard error is a terminal. */
function replaceLine(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r${line}\x1b[K`);
}
