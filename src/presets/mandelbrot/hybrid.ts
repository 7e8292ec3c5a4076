import { z } from 'zod';
import type { PartOperation } from '../../formulas/2d/custom-step.ts';
import { formulas2D, type Formula2DId } from '../../formulas/2d/index.ts';
import { MAX_PHASES, type HybridStep } from '../../formulas/2d/iteration-spec.ts';
import { defineCustom, defineEnum, defineInteger, defineNumber, defineOptional } from '../../parameters/declare.ts';
import type { EnumParameter, Fields } from '../../parameters/parameter.ts';

export const MAX_HYBRID_STEPS = 16;

export const formulaNames = Object.fromEntries(
  Object.entries(formulas2D).map(([id, { name }]) => [id, name]),
) as Record<Formula2DId, string>;

const definePartOperation = (part: 'Re' | 'Im', position: 'before' | 'after'): EnumParameter<PartOperation> =>
  defineEnum<PartOperation>({
    label: `${part} ${position}`,
    help: `The operation on the ${part === 'Re' ? 'real' : 'imaginary'} part ${position} the power.`,
    default: 'none',
    options: { none: part, abs: `|${part}|`, negate: `−${part}`, 'negate-abs': `−|${part}|` },
  });

/** The parameters of every step, except `id`. */
export const stepFields = {
  power: defineInteger({ label: 'Power', help: 'The exponent of z.', default: 2, min: 2, max: 12 }),
  count: defineInteger({
    label: 'Count',
    help: 'The number of consecutive iterations of this step.',
    default: 1,
    min: 1,
    max: MAX_PHASES,
    slider: [1, 8],
  }),
};

export const customStepFields = {
  ...stepFields,
  reBefore: definePartOperation('Re', 'before'),
  imBefore: definePartOperation('Im', 'before'),
  reAfter: definePartOperation('Re', 'after'),
  imAfter: definePartOperation('Im', 'after'),
  rotation: defineNumber({
    label: 'Rotation',
    help: 'Rotates the result before c is added, in degrees anticlockwise.',
    default: 0,
    min: -1e6,
    max: 1e6,
    step: 0.1,
    slider: [-180, 180],
  }),
};

export const getStepFields = ({ id }: { id?: unknown }): Fields => (id === 'custom' ? customStepFields : stepFields);

const createStepSchema = (id: z.ZodType, fields: Fields): z.ZodObject =>
  z.strictObject({ id, ...Object.fromEntries(Object.entries(fields).map(([key, { schema }]) => [key, schema])) });

const stepSchema = z.discriminatedUnion(
  'id',
  [
    createStepSchema(z.enum(Object.keys(formulas2D)).default('mandelbrot'), stepFields),
    createStepSchema(z.literal('custom'), customStepFields),
  ],
  {
    error: ({ code }) =>
      code === 'invalid_union' ? `expected one of ${Object.keys(formulas2D).join(', ')}, custom` : undefined,
  },
) as z.ZodType as z.ZodType<HybridStep>;

export const hybridParameter = defineOptional(
  defineCustom(
    { label: 'Hybrid', help: 'Steps that run in turn and then repeat. It takes the place of `formula`.' },
    z
      .array(stepSchema)
      .min(1)
      .max(MAX_HYBRID_STEPS)
      .prefault([{ id: 'mandelbrot', power: 2, count: 1 }]),
  ),
);
