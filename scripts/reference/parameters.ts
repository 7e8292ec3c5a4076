import { formulaFamilies } from '../../src/formulas/3d/index.ts';
import { getDefault } from '../../src/parameters/declare.ts';
import type { Bounds, Fields, Parameter } from '../../src/parameters/parameter.ts';
import { customStepFields } from '../../src/presets/mandelbrot/hybrid.ts';
import { commonFields, sceneFields } from '../../src/presets/preset.ts';
import { formatCode, formatNumber, formatTable } from './markdown.ts';

const HEADINGS = ['Key', 'Values', 'Default', 'Meaning'];
const MAX_DEFAULT_LENGTH = 100;

const formatRange = ({ min, max }: Bounds): string =>
  min === -max ? `±${formatNumber(max)}` : `${formatNumber(min)} to ${formatNumber(max)}`;

function formatValues(parameter: Parameter): string {
  switch (parameter.kind) {
    case 'number':
      return `${parameter.isInteger ? 'integer, ' : ''}${formatRange(parameter)}`;
    case 'vector':
      return `${getDefault(parameter).length} numbers, ${formatRange(parameter)}`;
    case 'boolean':
      return 'true or false';
    case 'enum':
      return Object.keys(parameter.options).map(formatCode).join(', ');
    case 'autoNumber':
      return `\`auto\`, or ${formatValues(parameter.inner)}`;
    case 'optional':
      return formatValues(parameter.inner);
    case 'group':
    case 'custom':
      return '';
    default:
      return parameter.kind;
  }
}

function formatDefault(parameter: Parameter): string {
  if (parameter.kind === 'group') return '';
  if (parameter.kind === 'optional') return 'none';
  const value = getDefault(parameter);
  const text = JSON.stringify(value).replaceAll(',', ', ');
  // A long value, such as a palette, is abbreviated to its name or its first id.
  const [{ name, id }] = [value].flat() as [{ name?: string; id?: string }];
  return text.length > MAX_DEFAULT_LENGTH || id ? (name ?? formatCode(id!)) : formatCode(text);
}

function createRows(fields: Fields, prefix = ''): string[][] {
  return Object.entries(fields).flatMap(([key, parameter]) => {
    const inner = parameter.kind === 'optional' ? parameter.inner : parameter;
    const name = formatCode(prefix + key);
    const row = [formatValues(parameter), formatDefault(parameter), parameter.help];
    return inner.kind === 'group'
      ? [[`**${name}**`, ...row], ...createRows(inner.fields, `${prefix}${key}.`)]
      : [[name, ...row]];
  });
}

const omitCommonFields = (fields: Fields): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([key]) => !(key in commonFields)));

const createFormulaSections = (): string[] =>
  Object.entries(formulaFamilies).flatMap(([family, formulas]) => [
    `### ${family}`,
    ...Object.entries(formulas).flatMap(([id, { name, fields, mandelbulb3d }]) => [
      `#### ${formatCode(id)}: ${name}`,
      mandelbulb3d ? `In Mandelbulb3D: ${formatCode(mandelbulb3d.name)}.` : '',
      Object.keys(fields).length > 0 ? formatTable(HEADINGS, createRows(fields)) : '',
    ]),
  ]);

export const createParameterSections = (): string[] => [
  '## Both scenes',
  formatTable(HEADINGS, createRows(commonFields)),
  ...Object.entries(sceneFields).flatMap(([scene, fields]) => [
    `## The ${formatCode(scene)} scene`,
    formatTable(HEADINGS, createRows(omitCommonFields(fields))),
  ]),
  '## 2D hybrid steps',
  'A step of `hybrid` has an `id`, which is a value of `formula.id` or `custom`, and these keys. Only a custom step has those after `count`.',
  formatTable(HEADINGS, createRows(customStepFields)),
  '## 3D formulas',
  'A slot of `formulas` has a formula’s `id` (`mandelbox` by default), the `count` of times in a row that it runs (1 by default), optionally `bypass: true` to skip it, and these keys.',
  ...createFormulaSections(),
];
