import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { createTempDirectory } from './temp-directory.ts';

export const COMMAND = resolve('dist/cli/main.js');

/** Creates a temporary directory with `preset` in `view.json`, and functions that run the built command there. */
export function createWorkspace(preset) {
  const resolvePath = createTempDirectory();
  writeFileSync(resolvePath('view.json'), JSON.stringify({ version: 1, samples: 1, ...preset }));

  function start(commandLine, env = process.env) {
    const child = spawn(process.execPath, [COMMAND, ...commandLine.split(' ')], { cwd: resolvePath(), env });
    onTestFinished(() => void child.kill());
    return child;
  }

  async function run(commandLine, env) {
    const child = start(commandLine, env);
    const [[status], stdout, stderr] = await Promise.all([once(child, 'exit'), text(child.stdout), text(child.stderr)]);
    return { status, stdout, stderr };
  }

  return { resolvePath, start, run };
}

export const QUIET_SUCCESS = { status: 0, stdout: '', stderr: '' };

/** Returns the base64 content of each file in `directory`, by name. */
export const readDirectoryContents = (directory) =>
  Object.fromEntries(readdirSync(directory).map((name) => [name, readFileSync(join(directory, name), 'base64')]));
