import { globSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import type { BuildEnvironmentOptions, EnvironmentOptions, Plugin } from 'vite';
import { defineConfig } from 'vitest/config';
import { EXR_LOADER_PATTERN, exrLoaderPlugin } from './scripts/exr-loader-plugin.ts';
import { ISOLATION_HEADERS } from './src/platform/node/isolation-headers.ts';
import { requestGpuDevice } from './src/renderers/gpu-device.ts';
import { STUDIO_PORT } from './src/cli/port.ts';

/** Keeps three's WebGLRenderer out of the bundle. */
const threeShimPlugin: Plugin = {
  name: 'three-for-fiber',
  apply: 'build',
  enforce: 'pre',
  resolveId(source, importer) {
    const isFromFiber = source === 'three' && importer?.includes('@react-three/fiber');
    return isFromFiber ? this.resolve('/src/scenes/three-webgpu-shim.ts') : null;
  },
};

/** Keeps the dependencies of unused Leva inputs out of the bundle. */
const levaStubsPlugin: Plugin = {
  name: 'stubs-for-leva',
  apply: 'build',
  enforce: 'pre',
  resolveId(source, importer) {
    const isUnused = /^(react-dropzone|@radix-ui\/react-tooltip)$/.test(source) && importer?.includes('/leva/dist/');
    return isUnused ? this.resolve('/src/controls/panel/leva-stubs.ts') : null;
  },
};

/** A browser takes 200 ms or more to create a GPU device, and can do so while it loads the modules. */
const prefetchDevicePlugin: Plugin = {
  name: 'prefetch-device',
  transformIndexHtml: () => [
    {
      tag: 'script',
      children: `var prefetchedDevice = (${requestGpuDevice})(navigator.gpu).catch(() => undefined);`,
      injectTo: 'head-prepend',
    },
  ],
};

/**
 * Three chunks, which the browser compiles in parallel, replace over 170. The entry module has a chunk of its own,
 * because it awaits modules that import these.
 */
const FIRST_LOAD_CHUNKS = [
  { name: 'three', test: /[\\/]node_modules[\\/]three[\\/]/ },
  { name: 'vendor', test: /[\\/]node_modules[\\/]/ },
  { name: 'studio', test: (id: string) => !/(main\.tsx|index\.html)$/.test(id) },
].map((group) => ({ ...group, tags: ['$initial' as const] }));

/** Beside the entries, where `resolveSibling` looks for them. */
const NODE_CHUNK_NAMES = '[name]-[hash].js';

/** Not minified, because Node prints the source line of an uncaught error. */
const createNodeEnvironment = (build: BuildEnvironmentOptions): EnvironmentOptions => ({
  consumer: 'server',
  resolve: { noExternal: true, external: ['webgpu', 'fs-native-extensions'] },
  build: { outDir: 'dist/cli', target: 'node26', copyPublicDir: false, minify: false, ...build },
});

const TEST_FILES = 'tests/**/*.test.ts';

const findTestFiles = (pattern: RegExp): string[] =>
  globSync(TEST_FILES, { cwd: import.meta.dirname }).filter((path) =>
    pattern.test(readFileSync(join(import.meta.dirname, path), 'utf8')),
  );

/** The test files that replace modules, or need `exrLoaderPlugin`. */
const transformedTestFiles = findTestFiles(/vi\.(mock|resetModules)|src\/formats\/environment\//);

const isolatedTestFiles = [
  ...findTestFiles(/vi\.(stubGlobal|useFakeTimers)|src\/state\/store\.ts/),
  // These start many processes, which takes time in proportion to the parent's memory.
  'tests/{cli,library}/*.test.ts',
];

/** Node runs the source itself. In Vite's module runner, each use of an import calls a getter. */
const NATIVE_MODULES = { experimental: { viteModuleRunner: false, nodeLoader: false } };

export default defineConfig({
  base: './',
  plugins: [react(), threeShimPlugin, levaStubsPlugin, exrLoaderPlugin, prefetchDevicePlugin],
  server: { host: '127.0.0.1', port: STUDIO_PORT, strictPort: true, headers: ISOLATION_HEADERS },
  worker: { format: 'es' },
  builder: {},
  environments: {
    client: {
      build: {
        outDir: 'dist/page',
        chunkSizeWarningLimit: 2000,
        rolldownOptions: {
          // glTF-Transform imports these only when its `NodeIO` is used.
          external: ['node:fs', 'node:path'],
          output: { codeSplitting: { groups: FIRST_LOAD_CHUNKS } },
        },
      },
    },
    cli: createNodeEnvironment({
      rolldownOptions: {
        input: {
          main: 'src/cli/main.ts',
          node: 'src/library/node/index.ts',
          'gpu-process': 'src/platform/node/gpu-process.ts',
          worker: 'src/platform/node/worker.ts',
          'encoder-worker': 'src/platform/node/encoder-worker.ts',
        },
        output: { chunkFileNames: NODE_CHUNK_NAMES },
      },
    }),
    gpuJob: createNodeEnvironment({
      emptyOutDir: false,
      rolldownOptions: {
        input: { 'gpu-job': 'src/platform/node/gpu-job.ts' },
        preserveEntrySignatures: 'allow-extension',
        output: {
          chunkFileNames: NODE_CHUNK_NAMES,
          codeSplitting: { groups: [{ name: 'renderers', tags: ['$initial'] }] },
        },
      },
    }),
  },
  test: {
    // Importing three and the formulas takes a second per process, so most files share their worker's modules.
    projects: [
      { test: { name: 'transformed', include: transformedTestFiles } },
      { test: { name: 'isolated', include: isolatedTestFiles, exclude: transformedTestFiles, ...NATIVE_MODULES } },
      {
        test: {
          name: 'shared',
          include: [TEST_FILES],
          exclude: [...transformedTestFiles, ...isolatedTestFiles],
          isolate: false,
          ...NATIVE_MODULES,
        },
      },
    ],
    // The shaders' node graphs are long-lived, so frequent major collections would mostly mark them again.
    execArgv: ['--heap-growing-percent=300'],
    server: { deps: { inline: [EXR_LOADER_PATTERN] } },
    globalSetup: 'tests/support/global-setup.ts',
    setupFiles: 'tests/support/file-setup.ts',
    // The software GPU has threads of its own. On two cores, a third worker runs while another waits for its browser.
    maxWorkers: Math.max(3, availableParallelism() >> 1),
    // The slowest test takes about 15 s of CPU time, so these allow for a twentieth of a core.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 120_000 } },
  },
});
