import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

export const COMMAND_PATH = join(import.meta.dirname, '../dist/cli/main.js');

/** Runs the command's server on a free port. Disposal stops it. */
export async function startServer(commandPath: string = COMMAND_PATH): Promise<AsyncDisposable & { url: string }> {
  const server = spawn(process.execPath, [commandPath, '--port', '0', '--no-open'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exit = once(server, 'exit');

  async function stopServer(): Promise<void> {
    server.kill();
    await exit;
  }

  for await (const line of createInterface(server.stdout)) {
    const url = /http\S+/.exec(line)?.[0];
    if (url) return { url, [Symbol.asyncDispose]: stopServer };
  }
  throw new Error(`${commandPath} exited before it printed the server's URL`);
}
