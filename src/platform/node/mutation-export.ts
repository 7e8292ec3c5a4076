import { chunk } from 'es-toolkit';
import { encode } from 'fast-png';
import { createContactSheet, getThumbnailSize } from '../../explore/contact-sheet.ts';
import { GRID_SIZE, HARDWARE_EFFORT, SOFTWARE_EFFORT } from '../../explore/effort.ts';
import { mutatePreset } from '../../explore/mutation/mutate.ts';
import type { MutationSettings } from '../../explore/mutation/settings.ts';
import type { Pixels } from '../../formats/image/pixels.ts';
import { writeJsonPreset } from '../../formats/json.ts';
import { ResourceStack } from '../../materials/gpu/resource-stack.ts';
import { Random } from '../../math/random.ts';
import type { Exporter } from '../../output/exporter.ts';
import { ThumbnailRenderer } from '../../output/thumbnail-renderer.ts';
import { DEFAULT_IMAGE } from '../../presets/image.ts';
import type { Preset } from '../../presets/preset.ts';
import { isSoftwareAdapter } from '../../renderers/gpu-device.ts';
import { GpuProber } from '../../renderers/probes/gpu-prober.ts';
import type { ProgressCallback } from '../../renderers/scene-renderer.ts';
import { writeFileAtomic } from './partial-file.ts';

export interface MutationJob {
  preset: Preset;
  settings: MutationSettings;
  seed: number;
  /** One per child. */
  paths: string[];
  sheetPath?: string;
}

/** A software adapter renders a contact sheet with half the width and height. */
const SOFTWARE_SHEET_SCALE = 0.5;

function writeSheet(path: string, images: Pixels[]): Promise<void> {
  const { width, height, rgba } = createContactSheet(images);
  return writeFileAtomic(path, [encode({ width, height, data: rgba })]);
}

/** Writes nothing unless every child is found. Returns `paths`. */
export async function writeMutations(
  { host, signal }: Exporter,
  adapter: GPUAdapterInfo,
  { preset, settings, seed, paths, sheetPath }: MutationJob,
  onProgress: ProgressCallback,
): Promise<string[]> {
  const { width, height } = preset.image ?? DEFAULT_IMAGE;
  const isSoftware = isSoftwareAdapter(adapter);
  using resources = new ResourceStack();
  const request = {
    settings,
    signal,
    aspect: width / height,
    effort: isSoftware ? SOFTWARE_EFFORT : HARDWARE_EFFORT,
    random: new Random(seed),
    prober: resources.add(new GpuProber(host.gpuRenderer)),
    thumbnails: resources.add(new ThumbnailRenderer(host)),
  };
  const size = getThumbnailSize(request.aspect, isSoftware ? SOFTWARE_SHEET_SCALE : 1);
  const [children, images]: [Preset[], Pixels[]] = [[], []];
  // Each grid has new slot structures, and its shaders are still cached when its thumbnails are rendered.
  for (const { length: count } of chunk(paths, GRID_SIZE)) {
    const grid: Preset[] = [];
    await mutatePreset(preset, { ...request, count, onChild: (child, index) => (grid[index] = child) });
    for (const child of sheetPath ? grid : [])
      images.push(await request.thumbnails.render(child, size, signal, isSoftware ? 1 : undefined));
    onProgress(children.push(...grid) / paths.length);
  }
  for (const [index, child] of children.entries()) await writeFileAtomic(paths[index]!, [writeJsonPreset(child)]);
  if (sheetPath) await writeSheet(sheetPath, images);
  return paths;
}
