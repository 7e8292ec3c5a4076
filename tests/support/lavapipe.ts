// Lavapipe is Mesa's software Vulkan driver. Unlike SwiftShader, it caches compiled shaders on disk, so that a run of
// the tests compiles each shader once instead of once per process.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir, machine } from 'node:os';
import { join } from 'node:path';
import { isInstalled } from './external-tools.ts';

/** Debian 12 has Mesa 22, whose lavapipe has no disk cache. */
const CONDA_PACKAGE = 'mesa-lavapipe>=26';

const CACHE_DIRECTORY = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'fractal-studio');
const PREFIX = join(CACHE_DIRECTORY, 'lavapipe');
const MANIFEST_PATH = join(PREFIX, `share/vulkan/icd.d/lvp_icd.${machine()}.json`);

export const isLavapipeInstalled = () => existsSync(MANIFEST_PATH);

/** Installs lavapipe from conda-forge. Does nothing without Linux and micromamba. */
export function installLavapipe() {
  if (process.platform !== 'linux' || !isInstalled('micromamba')) return;
  console.log(`Installing ${CONDA_PACKAGE} in ${PREFIX}…`);
  const options = ['--yes', '--quiet', '--prefix', PREFIX, '--override-channels', '--channel', 'conda-forge'];
  spawnSync('micromamba', ['create', ...options, CONDA_PACKAGE], { stdio: 'inherit' });
}

/** Selects lavapipe as the only Vulkan driver. Chromium's flags override it. */
export const LAVAPIPE_ENVIRONMENT = {
  VK_ICD_FILENAMES: MANIFEST_PATH,
  // At the tests' image sizes, LLVM's optimiser takes more time than it saves.
  GALLIVM_PERF: 'nopt',
  MESA_SHADER_CACHE_DIR: process.env.MESA_SHADER_CACHE_DIR ?? join(CACHE_DIRECTORY, 'shaders'),
};
