// A file can name any built-in formula, and this import registers them all.
import '../../formulas/3d/index.ts';
import type { FormulaSource } from '../../formulas/3d/m3f/index.ts';
import { InputError } from '../../parameters/input-error.ts';
import { DEPTH_OF_FIELD_SAMPLES } from '../../presets/image.ts';
import { MAX_3D_ITERATIONS } from '../../presets/mandelbox/shape.ts';
import { createPreset, type MandelboxPreset } from '../../presets/preset.ts';
import type { InputFile } from '../format.ts';
import { collectWarnings } from '../warnings.ts';
import { readEnvironment } from './environment.ts';
import { extractParameters } from './binary.ts';
import { readCamera } from './camera.ts';
import { hasSingleOrbit } from './colour-index.ts';
import { readPalette, readSurface } from './colours.ts';
import { readDepthOfField } from './depth-of-field.ts';
import { readReflections } from './reflections.ts';
import { readSpecular } from './specular.ts';
import { effectsStruct, headerStruct, hybridStruct, colourStruct, reflectionStruct } from './layout.ts';
import { rankLights, readLights } from './lights.ts';
import { readCut, readMarching } from './marching.ts';
import { migrateLighting } from './lighting-migration.ts';
import { isBinary, TEXT_START } from './detect.ts';
import { loadFormulaSources, removeMissingSlots } from './external-formulas.ts';
import { addFormulaMaps } from './imported-maps.ts';
import { addShadingMaps } from './imported-shading-maps.ts';
import { readShape, readUsedSlots } from './shape.ts';
import { listMissingNames } from './slots.ts';
import { encodeBytes, decodeTextBlock } from './text.ts';

/** Extracts the parameters from a binary or text file, without checking that the studio supports them. */
export function decodeSource({ bytes, text }: InputFile): {
  file: Uint8Array<ArrayBuffer>;
  title?: string;
} {
  if (isBinary(bytes)) return { file: extractParameters(bytes) };
  if (!TEXT_START.test(text)) throw new InputError('this is not a Mandelbulb3D file');
  const { bytes: decoded, title } = decodeTextBlock(text);
  return { file: extractParameters(decoded), title };
}

export async function readMandelbulb3d(source: InputFile): Promise<{ preset: MandelboxPreset; warnings: string[] }> {
  const { file: completeFile, title } = decodeSource(source);
  const { sources, error } = await loadFormulaSources(completeFile, source.directory);
  if (error && !source.omitsMissingFormulas) throw error;
  const file = removeMissingSlots(completeFile, sources);
  const blockCount = source.text.split(TEXT_START).length - 1;
  const warnings = collectWarnings({
    [`This is the first of ${blockCount} blocks of parameters.`]: blockCount > 1,
    [`The shape differs, because these formulas are omitted: ${listMissingNames(readUsedSlots(completeFile), sources).join(', ')}.`]:
      error !== undefined,
  });
  const { preset: shaped, warnings: mapWarnings } = await addFormulaMaps(
    parametersToPreset(file, sources, title),
    source,
  );
  const { preset, warnings: shadingMapWarnings } = await addShadingMaps(shaped, migrateLighting(file), source);
  const unsupportedWarnings = collectImportWarnings(migrateLighting(file), hasSingleOrbit(preset));
  return { preset, warnings: [...warnings, ...mapWarnings, ...shadingMapWarnings, ...unsupportedWarnings] };
}

/** `sources` are the files of the formulas that are not built in. */
export function parametersToPreset(file: Uint8Array, sources: FormulaSource[] = [], title?: string): MandelboxPreset {
  const { width, height, hasQuaternion } = headerStruct.get(file);
  const shape = readShape(file, sources);
  if (hasQuaternion)
    throw new InputError('this Mandelbulb3D preset stores its camera as a quaternion: save it again there');
  const camera = readCamera(file);
  const migrated = migrateLighting(file);
  const lightOrder = rankLights(migrated);
  const depthOfField = readDepthOfField(file);
  return createPreset('mandelbox', {
    ...shape,
    ...(depthOfField.enabled && { samples: DEPTH_OF_FIELD_SAMPLES }),
    title,
    image: { width, height },
    camera,
    marching: readMarching(file, shape, camera),
    cut: readCut(file, camera),
    palette: readPalette(migrated),
    lighting: {
      ...readEnvironment(migrated),
      ...readLights(migrated),
      reflections: readReflections(migrated),
      depthOfField,
      surface: { ...readSurface(migrated), ...readSpecular(migrated, lightOrder[0]!) },
    },
    mandelbulb3d: encodeBytes(file),
  });
}

function collectImportWarnings(file: Uint8Array, hasEveryColourSource: boolean): string[] {
  const { volumetricLight, secondColourSource, colourIteration } = effectsStruct.get(file);
  const { usesSecondSource } = colourStruct.get(file);
  const reflections = reflectionStruct.get(file);
  const unsupportedFeatures = collectWarnings({
    'the colour source': !hasEveryColourSource && usesSecondSource && secondColourSource > 0,
    'the colouring iteration': !hasEveryColourSource && colourIteration > 0,
    transparency: reflections.enabled && reflections.hasTransparency,
    'volumetric light': volumetricLight > 0,
    tiling: headerStruct.get(file).tiling !== 0,
    [`iterations beyond ${MAX_3D_ITERATIONS}`]: hybridStruct.get(file).iterations > MAX_3D_ITERATIONS,
  });
  return unsupportedFeatures.length > 0
    ? [`Not drawn here, but kept for an export: ${unsupportedFeatures.join(', ')}.`]
    : [];
}
