import { z } from 'zod';
import type { FormulaCompiler } from '../../src/formulas/3d/formula.ts';
import { formulas3D } from '../../src/formulas/3d/index.ts';
import { formulas as formulaFileCompilers } from '../../src/formulas/3d/m3f/index.ts';
import { DECIMAL_PATTERN } from '../../src/parameters/decimal.ts';
import { getDefault } from '../../src/parameters/declare.ts';
import type { Fields, Parameter } from '../../src/parameters/parameter.ts';
import { DEFAULT_FORMULA, shapeFields, getSlotFields } from '../../src/presets/mandelbox/shape.ts';
import { wgslStep } from '../../src/presets/mandelbox/wgsl-step.ts';
import { PRESET_VERSION, sceneFields } from '../../src/presets/preset.ts';

function toValidationKeywords({ schema }: Parameter): object {
  const { $schema: _, ...rules } = z.toJSONSchema(schema, { io: 'input', target: 'draft-7' });
  return rules;
}

function toObjectSchema(fields: Fields, extraProperties: Record<string, object> = {}): object {
  const properties = Object.entries(fields).map(([key, field]) => [key, toJsonSchema(field)]);
  return {
    type: 'object',
    properties: { ...extraProperties, ...Object.fromEntries(properties) },
    additionalProperties: false,
  };
}

/** Selects a branch by the value of `key`, so that an editor reports only that branch's errors. */
const createDiscriminatedSchema = (
  key: string,
  branches: [value: string, schema: object][],
  defaultValue?: string,
): object => ({
  type: 'object',
  properties: { [key]: { enum: branches.map(([value]) => value) } },
  allOf: branches.map(([value, schema]) => ({
    if: { required: value === defaultValue ? [] : [key], properties: { [key]: { const: value } } },
    // oxlint-disable-next-line unicorn/no-thenable -- a keyword of JSON Schema
    then: schema,
  })),
});

/** The slot's other parameters depend on its `code`. */
const createCompiledSlotSchema = ({ sourceFields }: FormulaCompiler): object => ({
  ...toObjectSchema(sourceFields, { id: {}, bypass: { type: 'boolean' }, count: { type: 'integer', minimum: 1 } }),
  additionalProperties: { type: ['number', 'array'] },
  required: ['code'],
});

const createSlotSchema = (): object =>
  createDiscriminatedSchema(
    'id',
    [
      ...Object.keys(formulas3D).map((id): [string, object] => [
        id,
        toObjectSchema(getSlotFields({ id }), { id: {}, bypass: { type: 'boolean' } }),
      ]),
      ['m3f', createCompiledSlotSchema(formulaFileCompilers.m3f)],
      ['wgsl', createCompiledSlotSchema(wgslStep)],
    ],
    DEFAULT_FORMULA,
  );

function toJsonSchema(parameter: Parameter): object {
  if (parameter.kind === 'optional') return toJsonSchema(parameter.inner);
  const annotations = { title: parameter.label, description: parameter.help };
  if (parameter.kind === 'group') return { ...annotations, ...toObjectSchema(parameter.fields) };
  if (parameter.kind === 'decimal')
    return { ...annotations, type: ['string', 'number'], pattern: DECIMAL_PATTERN, default: getDefault(parameter) };
  return {
    ...annotations,
    ...toValidationKeywords(parameter),
    ...(parameter === shapeFields.formulas && { items: createSlotSchema() }),
  };
}

export function createPresetJsonSchema(): object {
  const header = { $schema: { type: 'string' }, version: { const: PRESET_VERSION }, scene: {} };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Fractal Studio preset',
    ...createDiscriminatedSchema(
      'scene',
      Object.entries(sceneFields).map(([scene, fields]) => [scene, toObjectSchema(fields, header)]),
    ),
    required: ['version', 'scene'],
  };
}
