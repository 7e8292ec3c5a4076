// These run in Node, on the code and with the effort that the page uses.
import { range, sum } from 'es-toolkit';
import { computeCameraDistance } from '../src/camera/camera-distance.ts';
import { getThumbnailSize } from '../src/explore/contact-sheet.ts';
import { GRID_SIZE, HARDWARE_EFFORT, INTERACTIVE_EFFORT } from '../src/explore/effort.ts';
import { findViews } from '../src/explore/find-views.ts';
import { mutatePreset } from '../src/explore/mutation/mutate.ts';
import { ALL_TARGETS, DEFAULT_MUTATION_SETTINGS, type MutationTarget } from '../src/explore/mutation/settings.ts';
import type { SearchRequest } from '../src/explore/search-request.ts';
import { Random } from '../src/math/random.ts';
import { ThumbnailRenderer } from '../src/output/thumbnail-renderer.ts';
import { openNodeHost, type NodeHost } from '../src/platform/node/node-host.ts';
import { setFormula } from '../src/presets/mandelbox/slots.ts';
import { createPreset, type MandelboxPreset, type Preset } from '../src/presets/preset.ts';
import { MandelboxRenderer } from '../src/renderers/mandelbox/renderer.ts';
import { GpuProber } from '../src/renderers/probes/gpu-prober.ts';
import { createFullViewport } from '../src/renderers/scene-renderer.ts';
import { readJson } from './fixtures.ts';
import { listResourceBytes, trackGpuResources } from './gpu-memory.ts';
import { selectMedian } from './statistics.ts';
import { printTable } from './table.ts';

const ASPECT = 16 / 9;
const THUMBNAIL_SIZE = getThumbnailSize(ASPECT);
const COVERAGE_FRAME = { width: 640, height: 360 };
const MIN_COVERAGE = 0.12;
const SEEDS = [1, 2, 3, 4, 5];
const VALUE_TARGETS = ALL_TARGETS.filter((target) => target !== 'formulas');
const GENERATION_COUNT = 100;
const FORMULA_CHANGE_INTERVAL = 10;

const GALLERY_NAMES = ['great-wheel', 'sky-temple', 'reef', 'deep-facade', 'armillary', 'frost', 'menger-hall'];
const FORMULA_IDS = ['amazing-surf', 'quaternion', 'difs-sphere'] as const;

function readParents(): [name: string, preset: MandelboxPreset][] {
  const readGalleryPreset = (name: string): MandelboxPreset =>
    createPreset('mandelbox', readJson(new URL(`../public/gallery/${name}.json`, import.meta.url)));
  return [
    ...GALLERY_NAMES.map((name): [string, MandelboxPreset] => [name, readGalleryPreset(name)]),
    ...FORMULA_IDS.map((id): [string, MandelboxPreset] => [id, setFormula(createPreset('mandelbox'), 0, { id })]),
  ];
}

async function openHost(): Promise<NodeHost> {
  const host = await openNodeHost();
  if (!host) throw new Error('no GPU was found');
  return host;
}

function createRequest(host: NodeHost): SearchRequest & Disposable {
  const [prober, thumbnails] = [new GpuProber(host.gpuRenderer), new ThumbnailRenderer(host)];
  return {
    count: GRID_SIZE,
    aspect: ASPECT,
    effort: INTERACTIVE_EFFORT,
    random: new Random(1),
    prober,
    thumbnails,
    [Symbol.dispose]: () => [prober, thumbnails].forEach((resource) => resource.dispose()),
  };
}

/** Resolves to the children once their thumbnails have been read back. */
async function fillGrid(parent: Preset, targets: MutationTarget[], request: SearchRequest): Promise<Preset[]> {
  const children: Promise<Preset>[] = [];
  await mutatePreset(parent, {
    ...request,
    settings: { ...DEFAULT_MUTATION_SETTINGS, targets },
    onChild: (child) => children.push(request.thumbnails.render(child, THUMBNAIL_SIZE).then(() => child)),
  });
  return Promise.all(children);
}

async function measureMedianSeconds(task: () => Promise<unknown>): Promise<string> {
  const durations = [];
  for (const _ of range(3)) {
    const startTime = performance.now();
    await task();
    durations.push((performance.now() - startTime) / 1000);
  }
  return `${selectMedian(durations, (duration) => duration)!.toFixed(2)} s`;
}

/** The time to a full grid of thumbnails, for every parent or the named ones. */
export async function benchExplore(...names: string[]): Promise<void> {
  const host = await openHost();
  const rows = [];
  for (const [name, parent] of readParents().filter(([name]) => names.length === 0 || names.includes(name))) {
    using request = createRequest(host);
    const showViews = async (scope: 'near' | 'anywhere'): Promise<unknown> =>
      Promise.all(
        (await findViews(parent, scope, request)).map((view) => request.thumbnails.render(view, THUMBNAIL_SIZE)),
      );
    rows.push([
      name,
      await measureMedianSeconds(() => fillGrid(parent, VALUE_TARGETS, request)),
      await measureMedianSeconds(() => showViews('near')),
      await measureMedianSeconds(() => showViews('anywhere')),
      await measureMedianSeconds(() => fillGrid(parent, ALL_TARGETS, request)),
    ]);
  }
  console.log(`A grid of ${GRID_SIZE}, as the median of three, on ${host.adapter.device}:\n`);
  printTable(['parent', 'same formulas', 'views near', 'views anywhere', 'new formulas'], rows);
}

/** The GPU's buffers and textures while each generation's last child becomes the next parent. */
export async function benchMutationMemory(): Promise<void> {
  const host = await openHost();
  trackGpuResources();
  using request = createRequest(host);
  let parent: Preset = createPreset('mandelbox');
  for (const generation of range(1, GENERATION_COUNT + 1)) {
    const changesFormulas = generation % FORMULA_CHANGE_INTERVAL === 0;
    parent = (await fillGrid(parent, changesFormulas ? ALL_TARGETS : VALUE_TARGETS, request)).at(-1)!;
    const byteCounts = listResourceBytes();
    if (changesFormulas)
      console.log(`Generation ${generation}: ${byteCounts.length} resources, ${(sum(byteCounts) / 1e6).toFixed(0)} MB`);
  }
}

/** How many children of the command's search show enough of a surface from outside, by the full renderer's depths. */
export async function benchMutationCoverage(...names: string[]): Promise<void> {
  const host = await openHost();
  const renderer = new MandelboxRenderer(host);
  const rows = [];
  for (const [name, parent] of readParents().filter(([name]) => names.length === 0 || names.includes(name))) {
    using request = createRequest(host);
    const coverages = [];
    for (const seed of SEEDS) {
      const children = await fillGrid(parent, ALL_TARGETS, {
        ...request,
        effort: HARDWARE_EFFORT,
        random: new Random(seed),
      });
      for (const child of children as MandelboxPreset[]) {
        renderer.setPreset(child, createFullViewport(COVERAGE_FRAME));
        const depths = (await renderer.readRaw()).depth!;
        coverages.push(
          computeCameraDistance(child).isInside ? 0 : depths.filter((depth) => depth > 0).length / depths.length,
        );
      }
    }
    const passCount = coverages.filter((coverage) => coverage >= MIN_COVERAGE).length;
    rows.push([name, `${passCount} of ${coverages.length}`, `${(100 * Math.min(...coverages)).toFixed(0)}%`]);
  }
  renderer.dispose();
  printTable(['parent', 'children outside the solid with 12% coverage or more', 'least coverage'], rows);
}
