import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { sumBy } from 'es-toolkit';
import { COMMAND_PATH } from '../scripts/built-command.ts';
import { createTemporaryDirectory } from '../scripts/temporary-directory.ts';
import type { Timing } from '../src/renderers/scene-renderer.ts';
import type { PresetInput } from './fixtures.ts';

export interface Measurement {
  seconds: number;
  /** The sum of the peak resident sizes of the command and its child. 0 on systems without `/proc`. */
  megabytes: number;
  stdout: string;
}

export interface BenchResult extends Timing {
  adapter: string;
}

/** Command-line options, by name without the dashes. `true` is a flag that has no value. */
export type CommandOptions = Record<string, string | number | true>;

const MEMORY_POLL_MILLISECONDS = 100;

/** Times a subcommand of the built command. `input` is a preset or the path of a file. */
export async function measureSubcommand(
  subcommand: string,
  input: PresetInput | string,
  options: CommandOptions,
): Promise<Measurement> {
  using directory = createTemporaryDirectory();
  const inputPath = typeof input === 'string' ? input : join(directory.path, 'view.json');
  if (typeof input !== 'string') writeFileSync(inputPath, JSON.stringify({ version: 1, ...input }));
  const flags = Object.entries(options).map(([name, value]) => (value === true ? `--${name}` : `--${name}=${value}`));
  return await measureCommand([subcommand, inputPath, ...flags]);
}

/** Returns what `fractal-studio bench` prints for a preset or a file. */
export async function benchPreset(input: PresetInput | string, options: CommandOptions): Promise<BenchResult> {
  return JSON.parse((await measureSubcommand('bench', input, options)).stdout);
}

export function formatMeasurement({ seconds, megabytes }: Measurement): string {
  return `${seconds.toFixed(2)} s${megabytes ? ` in ${megabytes.toFixed(0)} MB` : ''}`;
}

export async function measureCommand(args: string[]): Promise<Measurement> {
  const startTime = performance.now();
  const child = spawn(process.execPath, [COMMAND_PATH, ...args], { stdio: ['ignore', 'pipe', 'inherit'] });
  let megabytes = 0;
  using _memoryPoll = setInterval(() => {
    megabytes = Math.max(megabytes, readPeakMegabytes(child.pid!));
  }, MEMORY_POLL_MILLISECONDS);
  const [[status], stdout] = await Promise.all([once(child, 'exit'), text(child.stdout)]);
  if (status !== 0) throw new Error(`fractal-studio ${args.join(' ')} exited with status ${status}`);
  return { seconds: (performance.now() - startTime) / 1000, megabytes, stdout };
}

function readPeakMegabytes(pid: number): number {
  if (!existsSync('/proc')) return 0;
  const statuses = readdirSync('/proc')
    .map(readProcessStatus)
    .filter((status) => new RegExp(`^P?Pid:\\s+${pid}$`, 'm').test(status));
  return sumBy(statuses, (status) => (1024 * Number(/^Vm(?:HWM|RSS):\s+(\d+)/m.exec(status)?.[1] ?? 0)) / 1e6);
}

function readProcessStatus(pid: string): string {
  try {
    return readFileSync(`/proc/${pid}/status`, 'utf8');
  } catch {
    return ''; // The entry is not a process, or the process has exited.
  }
}
