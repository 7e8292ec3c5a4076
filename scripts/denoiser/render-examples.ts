// Renders the denoiser's training examples: node scripts/denoiser/render-examples.ts OUTPUT_DIRECTORY [COUNT] [FIRST_SEED]
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { range } from 'es-toolkit';
import { openNodeHost } from '../../src/platform/node/node-host.ts';
import { ExampleRenderer } from './example-renderer.ts';
import { createExample } from './examples.ts';

const [outputDirectory, exampleCount = '100', firstSeed = '0'] = parseArgs({ allowPositionals: true }).positionals;
if (!outputDirectory) throw new Error('OUTPUT_DIRECTORY is required');
await mkdir(outputDirectory, { recursive: true });
const renderer = new ExampleRenderer((await openNodeHost())!.gpuRenderer);
for (const seed of range(Number(firstSeed), Number(firstSeed) + Number(exampleCount))) {
  const path = join(outputDirectory, `${seed}.bin`);
  // An interrupted run leaves no truncated example.
  await writeFile(`${path}.partial`, await renderer.renderExample(await createExample(seed)));
  await rename(`${path}.partial`, path);
  console.log(path);
}
renderer.dispose();
