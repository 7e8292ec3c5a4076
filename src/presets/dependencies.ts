// What must be loaded asynchronously before the synchronous `parsePreset` accepts a preset.
import { decodedMaps } from '../formulas/3d/maps/map-images.ts';
import { isFormulaRegistered, loadFormulasById } from '../formulas/3d/registry.ts';
import { getAtPath } from '../parameters/paths.ts';
import { isJsonObject, type JsonObject } from './keyframes.ts';

const getObjects = (list: unknown): JsonObject[] => (Array.isArray(list) ? list.filter(isJsonObject) : []);

/** The preset and its keyframes. */
const listParameterSets = (preset: unknown): JsonObject[] => [
  ...getObjects([preset]),
  ...getObjects(getAtPath(preset, ['animation', 'keyframes'])),
];

const listFormulaIds = (preset: unknown): string[] =>
  listParameterSets(preset)
    .flatMap(({ formulas }) => getObjects(formulas).map(({ id }) => id))
    .filter((id) => typeof id === 'string');

const listUndecodedMaps = (preset: unknown): [mapNumber: string, dataUrl: string][] =>
  listParameterSets(preset)
    .flatMap(({ maps }) => Object.entries(isJsonObject(maps) ? maps : {}))
    .filter((entry): entry is [string, string] => typeof entry[1] === 'string' && !decodedMaps.has(entry[1]));

let isCatalogueLoaded = false;

/** Navigation and shading read the embedded Mandelbulb3D file, whose formulas can differ from the slots'. */
const needsCatalogue = (preset: unknown): boolean =>
  !isCatalogueLoaded && listParameterSets(preset).some(({ mandelbulb3d }) => mandelbulb3d);

export const areDependenciesLoaded = (preset: unknown): boolean =>
  !needsCatalogue(preset) &&
  listFormulaIds(preset).every(isFormulaRegistered) &&
  listUndecodedMaps(preset).length === 0;

/** Loads the formulas that `preset` names, and decodes its image maps. It need not be validated. */
export async function loadDependencies(preset: unknown): Promise<void> {
  if (needsCatalogue(preset)) {
    await import('../formulas/3d/index.ts');
    isCatalogueLoaded = true;
  }
  await loadFormulasById(listFormulaIds(preset));
  for (const [mapNumber, dataUrl] of listUndecodedMaps(preset)) {
    const { decodeMap } = await import('./mandelbox/decode-map.ts');
    // Keyframes usually repeat the preset's maps.
    if (!decodedMaps.has(dataUrl)) decodeMap(mapNumber, dataUrl);
  }
}
