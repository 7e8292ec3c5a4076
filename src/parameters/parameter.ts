import type { z } from 'zod';

/** The text of a parameter in the panel and in the reference. */
export interface Description {
  label: string;
  /** One line. */
  help: string;
  /** Collapsed by default in the panel. */
  advanced?: boolean;
}

export interface Bounds {
  min: number;
  max: number;
  step: number;
  /** The slider's range, if it is narrower than `min` to `max`. */
  slider?: readonly [number, number];
}

interface BaseParameter<Kind extends string, Value> extends Description {
  kind: Kind;
  /** Validates a value and fills in the defaults of omitted fields. */
  schema: z.ZodType<Value>;
}

export type Fields = Record<string, Parameter>;
export type ParameterValue<P extends { schema: z.ZodType }> = z.output<P['schema']>;
export type FieldValues<F extends Fields> = { [Key in keyof F]: ParameterValue<F[Key]> };

export interface NumberParameter extends BaseParameter<'number', number>, Bounds {
  isInteger: boolean;
}

export interface VectorParameter<Value extends number[] = number[]> extends BaseParameter<'vector', Value>, Bounds {}

export type BooleanParameter = BaseParameter<'boolean', boolean>;

/** sRGB, as `#rrggbb`. */
export type ColourParameter = BaseParameter<'colour', string>;

export type TextParameter = BaseParameter<'text', string>;

/** An arbitrary-precision decimal, stored as a string so that it is never rounded to f64. */
export type DecimalParameter = BaseParameter<'decimal', string>;

export interface EnumParameter<Id extends string = string> extends BaseParameter<'enum', Id> {
  /** The label of each id. */
  options: Record<Id, string>;
}

export interface GroupParameter<F extends Fields = Fields, Value = FieldValues<F>> extends BaseParameter<
  'group',
  Value
> {
  fields: F;
}

/** A parameter that can be disabled, which omits it from the preset. */
export interface OptionalParameter<Value = unknown> extends BaseParameter<'optional', Value | undefined> {
  inner: Parameter;
}

/** A number that is computed from the view when its value is `"auto"`. */
export interface AutoNumberParameter extends BaseParameter<'autoNumber', number | 'auto'> {
  inner: NumberParameter;
}

/** A value with its own schema and editor, such as a palette. */
export type CustomParameter<Value = unknown> = BaseParameter<'custom', Value>;

export type Parameter =
  | NumberParameter
  | VectorParameter
  | BooleanParameter
  | ColourParameter
  | TextParameter
  | DecimalParameter
  | EnumParameter
  | GroupParameter<Fields, unknown>
  | OptionalParameter
  | AutoNumberParameter
  | CustomParameter;
