import { Worker } from 'node:worker_threads';

/** The child's end of a pipe that closes when the parent process ends. */
const PARENT_PIPE_DESCRIPTOR = 4;

const WATCHDOG_SOURCE = `
  const { Socket } = process.getBuiltinModule('node:net');
  new Socket({ fd: ${PARENT_PIPE_DESCRIPTOR} }).on('error', () => {}).on('close', () => process.kill(process.pid, 'SIGKILL')).resume();`;

/**
 * Kills this process when its parent ends, because the parent holds the output locks. It runs on a thread of its own:
 * a shader compilation or a reference orbit can block the main thread while the next run starts.
 */
export function startParentWatchdog(): void {
  new Worker(WATCHDOG_SOURCE, { eval: true, execArgv: [] }).unref();
}
