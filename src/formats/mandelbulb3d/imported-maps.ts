import { getFormula } from '../../formulas/3d/registry.ts';
import type { MandelboxPreset } from '../../presets/preset.ts';
import type { ImportOptions } from '../format.ts';
import { MissingFormulasError } from './missing-formulas-error.ts';

/**
 * Adds the maps that the formulas of `preset` sample. Without a directory they are missing files. If the directory
 * lacks a map, Mandelbulb3D samples zeros too, so that is only a warning.
 */
export async function addFormulaMaps(
  preset: MandelboxPreset,
  { directory, omitsMissingFormulas }: ImportOptions,
): Promise<{ preset: MandelboxPreset; warnings: string[] }> {
  const usages = preset.formulas.flatMap((slot) => {
    const { mandelbulb3d, getMapNumbers } = getFormula(slot);
    return (getMapNumbers?.(slot) ?? []).map((mapNumber) => ({ name: mandelbulb3d!.name, mapNumber }));
  });
  if (usages.length === 0) return { preset, warnings: [] };
  const { embedMaps } = await import('../../presets/mandelbox/embed-maps.ts');
  const embedded = directory ? await embedMaps(preset, directory.readMap) : preset;
  const missingUsages = usages.filter(({ mapNumber }) => !embedded.maps?.[mapNumber]);
  const reasons = [
    ...new Set(missingUsages.map(({ name, mapNumber }) => `${name} needs the image map ${mapNumber} from M3Maps`)),
  ];
  if (!directory && !omitsMissingFormulas) throw new MissingFormulasError([], reasons);
  return { preset: embedded, warnings: reasons.map((reason) => `${reason}, and samples black without it.`) };
}
