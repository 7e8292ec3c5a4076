import { z } from 'zod';
import type {
  AutoNumberParameter,
  Bounds,
  EnumParameter,
  ColourParameter,
  CustomParameter,
  Description,
  Fields,
  GroupParameter,
  NumberParameter,
  OptionalParameter,
  Parameter,
  TextParameter,
  BooleanParameter,
  ParameterValue,
  FieldValues,
  VectorParameter,
} from './parameter.ts';

export type Declaration<Value> = Description & { default: Value };

const createRangeSchema = ({ min, max }: Pick<Bounds, 'min' | 'max'>): z.ZodNumber => z.number().min(min).max(max);

export function defineNumber(declaration: Declaration<number> & Bounds): NumberParameter {
  const schema = createRangeSchema(declaration).default(declaration.default);
  return { ...declaration, kind: 'number', isInteger: false, schema };
}

export const defineFraction = (label: string, help: string, defaultValue: number): NumberParameter =>
  defineNumber({ label, help, default: defaultValue, min: 0, max: 1, step: 0.01 });

export function defineInteger(declaration: Declaration<number> & Omit<Bounds, 'step'>): NumberParameter {
  const schema = createRangeSchema(declaration).int().default(declaration.default);
  return { ...declaration, kind: 'number', isInteger: true, step: 1, schema };
}

export function defineVector<const Value extends number[]>(
  declaration: Declaration<Value> & Bounds,
): VectorParameter<{ [Index in keyof Value]: number }> {
  const schema: z.ZodType = z
    .array(createRangeSchema(declaration))
    .length(declaration.default.length)
    .prefault(declaration.default);
  return { ...declaration, kind: 'vector', schema: schema as z.ZodType<{ [Index in keyof Value]: number }> };
}

export function defineBoolean(declaration: Declaration<boolean>): BooleanParameter {
  return { ...declaration, kind: 'boolean', schema: z.boolean().default(declaration.default) };
}

export const colourSchema: z.ZodType<string> = z
  .string()
  .regex(/^#[0-9a-fA-F]{6}$/, 'expected a colour such as "#ff8800"');

export function defineColour(declaration: Declaration<string>): ColourParameter {
  return { ...declaration, kind: 'colour', schema: colourSchema.default(declaration.default) };
}

export function defineText(declaration: Declaration<string> & { maxLength: number }): TextParameter {
  return { ...declaration, kind: 'text', schema: z.string().max(declaration.maxLength).default(declaration.default) };
}

export function defineEnum<Id extends string>(
  declaration: Declaration<NoInfer<Id>> & { options: Record<Id, string> },
): EnumParameter<Id> {
  const schema: z.ZodType = z.enum(Object.keys(declaration.options)).default(declaration.default);
  return { ...declaration, kind: 'enum', schema: schema as z.ZodType<Id> };
}

/** A strict object schema: it rejects keys that are not in `fields`. */
export function createObjectSchema<F extends Fields>(fields: F): z.ZodType<FieldValues<F>> {
  const shape = Object.fromEntries(Object.entries(fields).map(([key, field]) => [key, field.schema]));
  return z.strictObject(shape).prefault({}) as z.ZodType as z.ZodType<FieldValues<F>>;
}

export function defineGroup<F extends Fields>(description: Description, fields: F): GroupParameter<F> {
  return { ...description, kind: 'group', fields, schema: createObjectSchema(fields) };
}

export function defineOptional<P extends Parameter>(inner: P): OptionalParameter<ParameterValue<P>> {
  // Piped, because an optional schema would take the inner default in place of a missing value.
  const schema = z.unknown().pipe(inner.schema).optional() as z.ZodType<ParameterValue<P> | undefined>;
  return { ...getDescription(inner), kind: 'optional', inner, schema };
}

export function defineAutoNumber(inner: NumberParameter, defaultValue: number | 'auto' = 'auto'): AutoNumberParameter {
  const expected = `expected "auto" or a ${inner.isInteger ? 'whole ' : ''}number from ${inner.min} to ${inner.max}`;
  const schema = z.union([z.literal('auto'), inner.schema], expected).default(defaultValue);
  return { ...getDescription(inner), kind: 'autoNumber', inner, schema };
}

export function defineCustom<Value>(description: Description, schema: z.ZodType<Value>): CustomParameter<Value> {
  return { ...description, kind: 'custom', schema };
}

export function getDefault<P extends Parameter>(parameter: P): ParameterValue<P> {
  return parameter.schema.parse(undefined) as ParameterValue<P>;
}

const getDescription = ({ label, help, advanced }: Description): Description => ({ label, help, advanced });
