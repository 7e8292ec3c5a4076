// Bundles the declarations of the library's entry points, with those of the packages that the build bundles.
import { defineConfig } from 'rolldown';
import { dts } from 'rolldown-plugin-dts';

export default defineConfig({
  input: Object.fromEntries(['core', 'node', 'react'].map((name) => [name, `src/library/${name}/index.ts`])),
  // No declaration uses zod's locales, which cannot be bundled.
  external: [/^(node:|(three|react|@react-three\/fiber)(\/|$))/, /\/locales\//],
  treeshake: { moduleSideEffects: false },
  checks: { bundlerTimings: false },
  plugins: [dts({ dtsOnly: true })],
  output: { dir: 'dist/types', cleanDir: true },
});
