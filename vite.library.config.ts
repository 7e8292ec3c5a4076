// Builds `fractal-studio` and `fractal-studio/react`. `fractal-studio/node` shares the command's bundle.
import react from '@vitejs/plugin-react';
import { defineConfig, type EnvironmentOptions } from 'vite';
import { exrLoaderPlugin } from './scripts/exr-loader-plugin.ts';

/** The EXR loader is bundled, because the host's copy lacks the patch of `exrLoaderPlugin`. */
const PEER_PATTERN = /^(three|react|@react-three\/fiber)(\/(?!.*EXRLoader)|$)/;

function defineLibrary(outDir: string, entry: Record<string, string>, external: RegExp): EnvironmentOptions {
  return {
    consumer: 'client',
    build: { outDir, copyPublicDir: false, lib: { entry, formats: ['es'] }, rolldownOptions: { external } },
  };
}

export default defineConfig({
  plugins: [react(), exrLoaderPlugin],
  worker: { format: 'es', rolldownOptions: { output: { codeSplitting: false } } },
  builder: {},
  environments: {
    client: defineLibrary('dist/react', { index: 'src/library/react/index.ts' }, PEER_PATTERN),
    // It bundles the few classes of three that it uses, so that it needs no peer.
    core: defineLibrary('dist/core', { index: 'src/library/core/index.ts' }, /^node:/),
  },
});
