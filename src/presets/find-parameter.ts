// Finds the declaration of a value in a preset.
import type { FormulaReference } from '../formulas/3d/formula.ts';
import type { Fields, Parameter } from '../parameters/parameter.ts';
import { getAtPath } from '../parameters/paths.ts';
import { isJsonObject } from './keyframes.ts';
import { getSlotFields } from './mandelbox/shape.ts';
import { getStepFields } from './mandelbrot/hybrid.ts';
import { sceneFields, type Preset } from './preset.ts';

export const unwrapParameter = (parameter?: Parameter): Parameter | undefined =>
  parameter && 'inner' in parameter ? parameter.inner : parameter;

/** Returns the declarations of the properties of `value`, which is at `dottedPath` and is declared by `parameter`. */
export function getChildFields(parameter: Parameter | undefined, dottedPath: string, value: unknown): Fields {
  const inner = unwrapParameter(parameter);
  if (inner?.kind === 'group') return inner.fields;
  if (/^hybrid\.\d+$/.test(dottedPath) && isJsonObject(value)) return getStepFields(value);
  return /^formulas\.\d$/.test(dottedPath) && value ? getSlotFields(value as FormulaReference) : {};
}

/** A component of a vector has the vector's declaration. A value inside a custom parameter has none. */
export function findParameter(preset: Preset, path: string[]): Parameter | undefined {
  const [name, parentPath] = [path.at(-1)!, path.slice(0, -1)];
  if (parentPath.length === 0) return unwrapParameter((sceneFields[preset.scene] as Fields)[name]);
  const parent = findParameter(preset, parentPath);
  if (parent?.kind === 'vector') return parent;
  return unwrapParameter(getChildFields(parent, parentPath.join('.'), getAtPath(preset, parentPath))[name]);
}
