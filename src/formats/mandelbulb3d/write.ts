// A file can name any built-in formula, and this import registers them all.
import '../../formulas/3d/index.ts';
import type { Size } from '../../math/geometry.ts';
import { InputError } from '../../parameters/input-error.ts';
import type { MandelboxPreset, Preset } from '../../presets/preset.ts';
import { decodeInput, type WriteOptions, type ExportResult } from '../format.ts';
import { collectWarnings } from '../warnings.ts';
import { extractParameters } from './binary.ts';
import { STOP_COUNT } from './colours.ts';
import { createDefaultFile } from './defaults.ts';
import { collectOmittedSlotWarnings, getExportSize, hasDetailChoice, getExportError } from './exportable.ts';
import { listFormulaSources } from './directory.ts';
import { removeMissingSlots } from './external-formulas.ts';
import { completeImportedLights } from './imported-lighting.ts';
import { adaptInteriorView } from './interior-view.ts';
import { effectsStruct, HYBRID_START, LIGHTING_START, lightsStruct, reflectionStruct } from './layout.ts';
import { updateDepthOfField, updateReflections } from './optics.ts';
import { rankLights } from './lights.ts';
import { migrateLighting } from './lighting-migration.ts';
import { decodeSource, parametersToPreset } from './read.ts';
import { decodeBytes, encodeTextBlock } from './text.ts';

import { EXPORT_NOTES } from './export-notes.ts';
import { applySections, createSceneSections, createShadingSections, findEditedSections } from './sections.ts';

async function createFile(
  preset: MandelboxPreset,
  size: Size,
  options: WriteOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  const { fullDetail = false, lightingFrom, checkpoint = async () => {} } = options;
  const file = applySections(createDefaultFile(), createSceneSections(preset, size, fullDetail));
  if (lightingFrom) return file;
  const { fitLighting } = await import('./fitting/fit-lighting.ts');
  await fitLighting(file, preset, { size, fullDetail, checkpoint });
  return file;
}

/** Returns the file that `preset` was imported from, whose text encoding is `digits`, with the edited sections rewritten. */
function updateImportedFile(
  preset: MandelboxPreset,
  digits: string,
  size: Size,
  fullDetail: boolean,
): Uint8Array<ArrayBuffer> {
  const scene = createSceneSections(preset, size, fullDetail);
  const sources = listFormulaSources(preset.formulas);
  // A formula file that the preset no longer has belongs to a slot that was removed or replaced.
  const original = removeMissingSlots(extractParameters(decodeBytes(digits)), sources);
  const migrated = migrateLighting(original);
  const imported = parametersToPreset(original, sources);
  const lightOrder = rankLights(migrated);
  const currentShading = createShadingSections(completeImportedLights(preset), lightOrder);
  const shadingEdits = findEditedSections(migrated, currentShading, createShadingSections(imported, lightOrder));
  const sceneEdits = findEditedSections(original, scene, createSceneSections(imported, getExportSize(imported), false));
  const file = applySections(shadingEdits.length > 0 ? migrated : original, [...sceneEdits, ...shadingEdits]);
  updateReflections(file, preset);
  return file;
}

async function copyLighting(file: Uint8Array, bytes: Uint8Array): Promise<string[]> {
  const { file: lightingSource } = decodeSource(await decodeInput(bytes));
  file.set(lightingSource.subarray(LIGHTING_START, HYBRID_START), LIGHTING_START);
  effectsStruct.set(file, effectsStruct.get(lightingSource));
  reflectionStruct.set(file, reflectionStruct.get(lightingSource));
  const hasPointLights = lightsStruct
    .map((light) => light.get(lightingSource))
    .some(({ isOff, isPositional }) => !isOff && isPositional);
  return hasPointLights
    ? ['The copied lighting has point lights, which keep their positions from the source scene.']
    : [];
}

function collectExportWarnings(preset: MandelboxPreset, { fullDetail, lightingFrom }: WriteOptions): string[] {
  const { palette, shading, animation, mandelbulb3d } = preset;
  const usesPresetLighting = !lightingFrom;
  const keepsImportedLighting = usesPresetLighting && mandelbulb3d !== undefined;
  const formulaFiles = new Set(listFormulaSources(preset.formulas).map(({ name }) => `${name}.m3f`));
  return collectWarnings({
    [`Mandelbulb3D needs these files in M3Formulas: ${[...formulaFiles].join(', ')}.`]: formulaFiles.size > 0,
    [EXPORT_NOTES.stopSlot]: hasDetailChoice(preset) && !fullDetail,
    'In full detail the surface is the limit fractal, which can be finer than what is on screen.':
      hasDetailChoice(preset) && fullDetail,
    'The copied lighting replaces that of the imported file.': !usesPresetLighting && mandelbulb3d !== undefined,
    [EXPORT_NOTES.fittedLighting]: usesPresetLighting && !mandelbulb3d,
    [`The palette is reduced to ${STOP_COUNT} colours.`]: keepsImportedLighting && palette.stops.length > STOP_COUNT,
    'The headlight is not carried over: the export has the preset’s lights.':
      keepsImportedLighting && shading === 'headlight',
    'Path tracing is not carried over: the export has only direct light, and no ground or emission.':
      usesPresetLighting && shading === 'path-traced',
    'The animation is not carried over.': animation !== undefined,
  });
}

export async function writeM3p(input: Preset, options: WriteOptions): Promise<ExportResult> {
  const { size = getExportSize(input), fullDetail = false, lightingFrom } = options;
  const exportError = getExportError(input, size);
  if (exportError || input.scene !== 'mandelbox') throw new InputError(`cannot export: ${exportError}`);
  const preset = adaptInteriorView(input, size);
  const bytes = preset.mandelbulb3d
    ? updateImportedFile(preset, preset.mandelbulb3d, size, fullDetail)
    : await createFile(preset, size, options);
  updateDepthOfField(bytes, preset, size);
  const lightingWarnings = lightingFrom ? await copyLighting(bytes, lightingFrom) : [];
  return {
    bytes,
    warnings: [...collectOmittedSlotWarnings(preset), ...collectExportWarnings(preset, options), ...lightingWarnings],
  };
}

export async function writeMandelbulb3dText(preset: Preset, options: WriteOptions): Promise<ExportResult> {
  const { bytes, warnings } = await writeM3p(preset, options);
  return { bytes: new TextEncoder().encode(encodeTextBlock(bytes, preset.title)), warnings };
}
