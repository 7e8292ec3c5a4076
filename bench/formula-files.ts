import { maxBy, median } from 'es-toolkit';
import { formulas3D } from '../src/formulas/3d/index.ts';
import { getFormula, loadFormulasById } from '../src/formulas/3d/registry.ts';
import { readSlots, toStoredSlot } from '../src/formats/mandelbulb3d/slots.ts';
import type { Mandelbulb3dDirectory } from '../src/formats/mandelbulb3d/directory.ts';
import { getDevice } from '../src/materials/gpu/buffer.ts';
import type { Size } from '../src/math/geometry.ts';
import { InputError } from '../src/parameters/input-error.ts';
import { openMandelbulb3dDirectory } from '../src/platform/node/mandelbulb3d-directory.ts';
import { setFormula } from '../src/presets/mandelbox/slots.ts';
import { createPreset, type MandelboxPreset } from '../src/presets/preset.ts';
import { createMandelboxRenderer, type MandelboxRenderer } from '../src/renderers/mandelbox/renderer.ts';
import { createFullViewport } from '../src/renderers/scene-renderer.ts';
import { printTable } from './table.ts';

async function printTranslationTimes(directory: Mandelbulb3dDirectory): Promise<void> {
  const times = [];
  for (const name of directory.formulaNames) {
    const source = await directory.readFormula(name);
    const startTime = performance.now();
    try {
      getFormula({ id: 'm3f', ...source });
      times.push({ name, milliseconds: performance.now() - startTime });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      console.log(error.message);
    }
  }
  const slowest = maxBy(times, ({ milliseconds }) => milliseconds)!;
  const medianTime = median(times.map(({ milliseconds }) => milliseconds));
  console.log(
    `${times.length} translations: the median is ${medianTime.toFixed(1)} ms, and the maximum ${slowest.milliseconds.toFixed(1)} ms (${slowest.name})\n`,
  );
}

/** The default view of each built-in formula that has a file in `directory`, and the same view with that file. */
export async function listFormulaPairs(
  directory: Mandelbulb3dDirectory,
): Promise<{ name: string; builtInPreset: MandelboxPreset; translatedPreset: MandelboxPreset }[]> {
  const pairs = [];
  for (const [id, { mandelbulb3d, defaultView, getMapNumbers }] of Object.entries(formulas3D)) {
    const source = mandelbulb3d && (await directory.readFormula(mandelbulb3d.name));
    if (!source || !defaultView || getMapNumbers) continue;
    const builtInPreset = setFormula(createPreset('mandelbox'), 0, { id: id as keyof typeof formulas3D });
    // Under its own name, the slot would resolve to the built-in formula again.
    const name = `${source.name} file`;
    const formulas = readSlots([{ ...toStoredSlot(builtInPreset.formulas[0]!), name }], [{ ...source, name }]);
    pairs.push({ name: source.name, builtInPreset, translatedPreset: { ...builtInPreset, formulas } });
  }
  return pairs;
}

/** The milliseconds to the first image of `preset`, which compiles its shaders, and those of a later frame. */
async function measurePreset(
  renderer: MandelboxRenderer,
  preset: MandelboxPreset,
  size: Size,
): Promise<{ firstImageTime: number; frameTime: number }> {
  const startTime = performance.now();
  renderer.setPreset(preset, createFullViewport(size));
  await renderer.renderToCompletion();
  const firstImageTime = performance.now() - startTime;
  return { firstImageTime, frameTime: (await renderer.measureFrame(preset, size)).milliseconds };
}

/** The time to translate each formula file in Mandelbulb3D's directory `path`, and frame times against built-in formulas. */
export async function benchFormulaFiles(path = 'tests/fixtures/m3f', width = '1920', height = '1080'): Promise<void> {
  const directory = await openMandelbulb3dDirectory(path);
  await loadFormulasById(['m3f']);
  await printTranslationTimes(directory);
  const host = await (await import('../src/platform/node/node-host.ts')).openNodeHost();
  if (!host) throw new Error('This benchmark needs a GPU');
  const renderer = createMandelboxRenderer(host);
  const size = { width: Number(width), height: Number(height) };
  const rows = [];
  for (const { name, builtInPreset, translatedPreset } of await listFormulaPairs(directory)) {
    const baseline = await measurePreset(renderer, builtInPreset, size);
    const { frameTime, firstImageTime } = await measurePreset(renderer, translatedPreset, size);
    const ratio = `${(frameTime / baseline.frameTime).toFixed(2)}×`;
    rows.push([name, baseline.frameTime.toFixed(2), frameTime.toFixed(2), ratio, firstImageTime.toFixed(0)]);
  }
  getDevice(host.gpuRenderer).destroy();
  if (rows.length > 0) printTable(['formula', 'built in (ms)', 'translated (ms)', 'ratio', 'first image (ms)'], rows);
}
