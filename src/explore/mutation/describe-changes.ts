// Lists the differences between a parent and its child, in the panel's labels.
import { isEqual, omit } from 'es-toolkit';
import { getFormula, getFormulaReference } from '../../formulas/3d/registry.ts';
import type { FormulaSlot } from '../../formulas/3d/shape.ts';
import { roundSignificant } from '../../math/scalars.ts';
import type { Fields, Parameter } from '../../parameters/parameter.ts';
import { unwrapParameter } from '../../presets/find-parameter.ts';
import { fillSliderDefaults } from '../../presets/mandelbox/distance-function.ts';
import { getSlotFields } from '../../presets/mandelbox/shape.ts';
import { sceneFields, type MandelboxPreset, type Preset } from '../../presets/preset.ts';

type Values = Record<string, unknown>;

function formatParameterValue(parameter: Parameter, value: unknown): string {
  if (Array.isArray(value)) return `(${value.map((component) => roundSignificant(component, 4)).join(', ')})`;
  if (typeof value === 'number') return String(roundSignificant(value, 4));
  if (parameter.kind === 'enum') return parameter.options[value as string]!;
  return typeof value === 'string' ? value : value ? 'on' : 'off';
}

/** One line for the changed values of `fields`, and one for each group within them. */
function describeFields(title: string, fields: Fields, before: Values, after: Values): string[] {
  const [changes, groupLines]: [string[], string[]] = [[], []];
  for (const [key, field] of Object.entries(fields)) {
    const [from, to] = [before[key], after[key]];
    const parameter = unwrapParameter(field)!;
    if (isEqual(from, to) || parameter.kind === 'custom') continue;
    if (parameter.kind === 'group' && from && to)
      groupLines.push(...describeFields(parameter.label, parameter.fields, from as Values, to as Values));
    else
      changes.push(`${field.label} ${formatParameterValue(parameter, from)} → ${formatParameterValue(parameter, to)}`);
  }
  const lines = title && changes.length > 0 ? [`${title}: ${changes.join(', ')}`] : changes;
  return [...lines, ...groupLines];
}

function describeSlots(before: FormulaSlot[], after: FormulaSlot[]): string[] {
  const formatNames = (slots: FormulaSlot[]): string => slots.map((slot) => getFormula(slot).name).join(' + ');
  const unmatched = new Set(before);
  const valueLines = after.flatMap((slot) => {
    const previous = unmatched
      .values()
      .find((candidate) => isEqual(getFormulaReference(candidate), getFormulaReference(slot)));
    if (!previous) return [];
    unmatched.delete(previous);
    return describeFields(getFormula(slot).name, getSlotFields(slot), previous, slot);
  });
  const [from, to] = [formatNames(before), formatNames(after)];
  return from === to ? valueLines : [`Formulas: ${from} → ${to}`, ...valueLines];
}

function describeShape(parent: MandelboxPreset, child: MandelboxPreset): string[] {
  if (!child.distanceFunction) return describeSlots(parent.formulas, child.formulas);
  const [before, after] = [parent, child].map((preset) => fillSliderDefaults(preset).distanceFunction!.values);
  return Object.entries(after!).flatMap(([name, value]) =>
    value === before![name] ? [] : `${name} ${before![name]} → ${value}`,
  );
}

/** One line per changed part, with the shape first. The camera is omitted. */
export function describeChanges(parent: Preset, child: Preset): string[] {
  const fields = omit(sceneFields[child.scene] as Fields, ['camera', 'title', 'beforeHybrid']);
  return [
    ...(child.scene === 'mandelbox' ? describeShape(parent as MandelboxPreset, child) : []),
    ...describeFields('', fields, parent, child),
    ...(isEqual(parent.palette, child.palette) ? [] : [`Palette: ${child.palette.name || 'hues rotated'}`]),
  ];
}
