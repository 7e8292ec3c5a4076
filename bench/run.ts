// npm run bench [NAME [ARGUMENT...]]: the arguments are the parameters of the benchmark's function.
import { parseArgs } from 'node:util';
import { benchCommand } from './command.ts';
import { benchDeepFlight } from './deep-flight.ts';
import { benchDeepZoom } from './deep-zoom.ts';
import { benchFeatures } from './features/index.ts';
import { benchFirstImage } from './first-image.ts';
import { benchFormulaChange } from './formula-change.ts';
import { benchFormulaFiles } from './formula-files.ts';
import { benchFormulas } from './formulas.ts';
import { benchHybrids } from './hybrids.ts';
import { benchImageExport } from './image-export.ts';
import { benchLibrary } from './library.ts';
import { benchMandelbox } from './mandelbox.ts';
import { benchMandelbrotMemory } from './mandelbrot-memory.ts';
import { benchMandelbulb3dPresets } from './mandelbulb3d-presets.ts';
import { benchMesh } from './mesh.ts';
import { benchLongOrbit, benchOrbit } from './orbit.ts';
import { benchPageMemory } from './page-memory.ts';
import { benchPage } from './page.ts';
import { benchDenoiser, benchDenoiserTiles, benchPathTracing, benchPathTracingMemory } from './path-tracing.ts';
import { benchRecolour } from './recolour.ts';
import { benchSoftwareFlight } from './software-flight.ts';
import { benchZoomVideo } from './zoom-video.ts';

type Benchmark = (...args: string[]) => Promise<void>;

const BENCHMARKS = new Map<string, Benchmark>([
  ['deep-zoom', benchDeepZoom],
  ['orbit', benchOrbit],
  ['long-orbit', benchLongOrbit],
  ['mandelbox', benchMandelbox],
  ['path-tracing', benchPathTracing],
  ['path-tracing-memory', benchPathTracingMemory],
  ['denoiser', benchDenoiser],
  ['denoiser-tiles', benchDenoiserTiles],
  ['deep-flight', benchDeepFlight],
  ['formula-change', benchFormulaChange],
  ['formula-files', benchFormulaFiles],
  ['formulas', benchFormulas],
  ['hybrids', benchHybrids],
  ['recolour', benchRecolour],
  ['mandelbulb3d-presets', benchMandelbulb3dPresets],
  ['image-export', benchImageExport],
  ['zoom-video', benchZoomVideo],
  ['mesh', benchMesh],
  // Only these load the GPU into this process.
  ['explore', async (...names) => (await import('./explore.ts')).benchExplore(...names)],
  ['mutation-coverage', async (...names) => (await import('./explore.ts')).benchMutationCoverage(...names)],
  ['mutation-memory', async () => (await import('./explore.ts')).benchMutationMemory()],
  ['component', async () => (await import('./component.ts')).benchComponent()],
  ['features', benchFeatures],
  ['command', benchCommand],
  ['first-image', benchFirstImage],
  ['page', benchPage],
  ['software-flight', benchSoftwareFlight],
  ['library', benchLibrary],
  ['mandelbrot-memory', benchMandelbrotMemory],
  ['page-memory', benchPageMemory],
]);

const DEFAULT_BENCHMARKS = [benchDeepZoom, benchMandelbox];

function selectBenchmarks(name: string | undefined): Iterable<Benchmark> {
  if (name === undefined) return DEFAULT_BENCHMARKS;
  if (name === 'all') return BENCHMARKS.values();
  const benchmark = BENCHMARKS.get(name);
  if (benchmark) return [benchmark];
  console.error(`Unknown benchmark "${name}". Expected one of: all, ${[...BENCHMARKS.keys()].join(', ')}`);
  process.exit(2);
}

const [name, ...args] = parseArgs({ allowPositionals: true }).positionals;
for (const runBenchmark of selectBenchmarks(name)) await runBenchmark(...args);
