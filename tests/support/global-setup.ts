import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { createTemporaryDirectory } from '../../scripts/temporary-directory.ts';
import { findChromium, getSwiftShaderEnvironment } from '../../src/platform/node/chromium.ts';
import { findMissingFirefoxRequirements } from './find-firefox.ts';
import { isInstalled, PROGRAMS } from './external-tools.ts';
import { installLavapipe, isLavapipeInstalled, LAVAPIPE_ENVIRONMENT } from './lavapipe.ts';

/** The test processes inherit the environment that this sets. Returns the teardown. */
export default function setup() {
  setUpPrograms();
  // A worker's browser is killed with the worker, and leaves its profile behind.
  const directory = createTemporaryDirectory();
  process.env.TMPDIR = directory.path;
  return () => directory[Symbol.dispose]();
}

/** Installs and locates the tests' external programs. */
function setUpPrograms() {
  const isIncomplete = !findBrowser() || findMissingPrograms().length > 0;
  if (isIncomplete && process.platform === 'linux') runCommand('.ci/install-packages');
  process.env.CHROMIUM = findBrowser() ?? downloadBrowser();
  if (!isLavapipeInstalled()) installLavapipe();
  Object.assign(process.env, getSwiftShaderEnvironment(), isLavapipeInstalled() && LAVAPIPE_ENVIRONMENT);
  // Each process and worker thread would otherwise strip the types of the same modules, and compile them again.
  process.env.NODE_COMPILE_CACHE ??= join(tmpdir(), 'node-compile-cache');

  const missing = [...findMissingPrograms(), ...findMissingFirefoxRequirements()].join(', ');
  if (!missing) return;
  if (process.env.CI) throw new Error(`CI skips no test, so it needs: ${missing}`);
  console.warn(`Not installed: ${missing}. The few tests that need these will be skipped.`);
}

const findMissingPrograms = () => PROGRAMS.filter((name) => !isInstalled(name));

const findBrowser = () => findChromium() ?? [chromium.executablePath()].find(existsSync);

function downloadBrowser() {
  console.log("The tests need a browser with WebGPU, and none is installed. Downloading Playwright's Chromium…");
  runCommand('npx playwright-core install --no-shell chromium');
  if (findBrowser()) return findBrowser();
  throw new Error('No browser for the tests: install Chrome or Chromium, or name one in $CHROMIUM.');
}

const runCommand = (command) => spawnSync(command, { shell: true, stdio: 'inherit' });
