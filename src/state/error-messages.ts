// Formats errors for the page, where a parameter is named by its panel labels instead of its keys.
import { attempt, upperFirst } from 'es-toolkit';
import { ParameterError } from '../parameters/parameter-error.ts';
import type { Fields } from '../parameters/parameter.ts';
import { DEFAULT_FORMULA, getSlotFields } from '../presets/mandelbox/shape.ts';
import { customStepFields } from '../presets/mandelbrot/hybrid.ts';
import { sceneFields } from '../presets/preset.ts';
import { getAtPath, type Path } from '../parameters/paths.ts';

const AXES = ['x', 'y', 'z', 'w'];

/** The label of one element of each list that is not a vector. */
const ELEMENT_LABELS: Record<string, string> = {
  formulas: 'Formula',
  hybrid: 'Step',
  keyframes: 'Keyframe',
  stops: 'Stop',
};

/** Keys inside custom parameters have no declaration. Any that is not listed here is capitalised. */
const UNDECLARED_LABELS = new Map([['fps', 'Frames per second']]);

export function formatError(error: unknown): string {
  if (!(error instanceof ParameterError)) return error instanceof Error ? error.message : String(error);
  return `${formatPath(error.path as Path, error.root)}: ${formatError(error.reason)}`;
}

/** A slot whose formula cannot be resolved has no fields. */
const findSlotFields = (slot: unknown): Fields =>
  attempt(() => getSlotFields({ id: DEFAULT_FORMULA, ...(slot as object) }))[1] ?? {};

export function formatPath(path: Path, root: unknown): string {
  // The scenes declare two keys differently. `julia` is a group with labels in 2D, and `hybrid` is one in 3D.
  let fields: Fields = { ...sceneFields.mandelbox, ...sceneFields.mandelbrot, hybrid: sceneFields.mandelbox.hybrid };
  const labels: string[] = [];
  for (const [depth, key] of path.entries()) {
    if (typeof key === 'number') {
      const listKey = path[depth - 1]!;
      const listLabel = labels.pop();
      labels.push(listKey in ELEMENT_LABELS ? `${ELEMENT_LABELS[listKey]} ${key + 1}` : `${listLabel} ${AXES[key]}`);
      if (listKey === 'formulas') fields = findSlotFields(getAtPath(root, ['formulas', key]));
      if (listKey === 'hybrid') fields = customStepFields;
      continue;
    }
    const parameter = Object.hasOwn(fields, key) ? fields[key] : undefined;
    const label = parameter?.label ?? UNDECLARED_LABELS.get(key) ?? upperFirst(key);
    if (label !== labels.at(-1)) labels.push(label);
    const inner = parameter?.kind === 'optional' ? parameter.inner : parameter;
    fields = inner?.kind === 'group' ? inner.fields : {};
  }
  return labels.join(' › ');
}
