// The preset from which a formula's thumbnail is rendered.
import { mapValues } from 'es-toolkit';
import { getEstimatorTraits } from '../../formulas/3d/estimators/kinds.ts';
import { getFormula } from '../../formulas/3d/registry.ts';
import { getDefault } from '../../parameters/declare.ts';
import type { Parameter } from '../../parameters/parameter.ts';
import { createPreset, type MandelboxPreset } from '../preset.ts';
import { embedMaps, readNoiseMap, type MapReader } from './embed-maps.ts';
import { setFormula, type PartialSlot } from './slots.ts';

/** The thumbnail of a built-in formula, relative to `public/`. */
export const getThumbnailPath = (id: string): string => `formulas/${id}.webp`;

/** Most transforms are the identity at their defaults, so a preview adds this fraction of each slider's range. */
const PARAMETER_OFFSET = 0.06;

function offsetDefault(parameter: Parameter): unknown {
  if (!('slider' in parameter) || ('isInteger' in parameter && parameter.isInteger)) return getDefault(parameter);
  const [low, high] = parameter.slider!;
  const addOffset = (value: number): number => Math.min(value + PARAMETER_OFFSET * (high - low), parameter.max);
  return parameter.kind === 'vector' ? getDefault(parameter).map(addOffset) : addOffset(getDefault(parameter));
}

/** A transform is shown on a dIFS box or a Mandelbulb, whose families must be loaded. */
function createTransformPreview(slot: PartialSlot): MandelboxPreset {
  const formula = getFormula(slot);
  const isDifs = getEstimatorTraits(formula).method === 'difs';
  const shape = setFormula(createPreset('mandelbox'), 0, { id: isDifs ? 'difs-box' : 'mandelbulb' });
  const preset = setFormula(shape, 0, { ...mapValues(formula.fields, offsetDefault), ...slot });
  // Repeating an escape-time transform can bound every orbit, which fills space.
  return isDifs ? preset : { ...preset, hybrid: { ...preset.hybrid, repeatFrom: 2 } };
}

export function createFormulaPreview(slot: PartialSlot, readMap: MapReader = readNoiseMap): Promise<MandelboxPreset> {
  const { isTransform } = getEstimatorTraits(getFormula(slot));
  return embedMaps(
    isTransform ? createTransformPreview(slot) : setFormula(createPreset('mandelbox'), 0, slot),
    readMap,
  );
}
