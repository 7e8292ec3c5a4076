import { importPreset, exportPreset } from '../formats/files.ts';
import type { Size } from '../math/geometry.ts';
import { resolveImageSize } from '../presets/image.ts';
import { printWarnings } from './errors.ts';
import { readBytes, readInput, tryReadPreset, type InputFlags } from './input.ts';
import { OutputLocks } from '../platform/node/output-locks.ts';
import { assertNoViewLost } from './palette.ts';
import { getFileSize, writeFileAtomic } from '../platform/node/partial-file.ts';

export interface ConvertOptions extends InputFlags {
  output: string;
  size?: Size;
  fullDetail?: boolean;
  lightingFrom?: string;
  environment?: string;
}

export async function convertFile(
  input: string,
  { output, size, fullDetail, lightingFrom, palette, entry, mb3dDirectory, environment }: ConvertOptions,
): Promise<void> {
  const imported = await readInput(input, { palette, entry, mb3dDirectory });
  if (environment !== undefined) {
    const { applyEnvironment } = await import('../library/node/environment.ts');
    imported.preset = await applyEnvironment(imported.preset, environment);
  }
  await using locks = new OutputLocks([input, lightingFrom, palette, environment]);
  await locks.lockFile(output);
  const exported = await exportPreset(imported.preset, output, {
    size: resolveImageSize(size),
    fullDetail,
    lightingFrom: lightingFrom === undefined ? undefined : await readBytes(lightingFrom),
  });
  if (imported.isPaletteOnly && (await getFileSize(output))) {
    // The home view is compared as the output's format stores it.
    const { preset } = await importPreset(exported.bytes, output);
    assertNoViewLost(preset, await tryReadPreset(output), { command: 'convert', input, output });
  }
  await writeFileAtomic(output, [exported.bytes]);
  printWarnings([...imported.warnings, ...exported.warnings]);
}
