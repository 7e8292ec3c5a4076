import { mapValues, memoize } from 'es-toolkit';
import { z } from 'zod';
import { getEstimatorTraits } from '../../formulas/3d/estimators/kinds.ts';
import { countsAsIteration } from '../../formulas/3d/estimators/loop-config.ts';
import type { Formula3D, FormulaReference } from '../../formulas/3d/formula.ts';
import { defineAnglesOption, defineFloatOption } from '../../formulas/3d/parameters.ts';
import { getFormula, getSourceFields, registerFormulas } from '../../formulas/3d/registry.ts';
import { combineOperators, type FormulaSlot } from '../../formulas/3d/shape.ts';
import {
  defineAutoNumber,
  defineEnum,
  defineCustom,
  defineGroup,
  defineInteger,
  defineNumber,
  defineOptional,
  defineBoolean,
  defineVector,
} from '../../parameters/declare.ts';
import type { Fields, NumberParameter } from '../../parameters/parameter.ts';
import { createDependentSchema } from '../../parameters/validate.ts';
import { isWgslSlot } from './shader-code.ts';
import { wgslStep } from './wgsl-step.ts';

registerFormulas({ wgsl: wgslStep });

export const DEFAULT_FORMULA = 'mandelbox';
export const MAX_SLOTS = 6;
export const MAX_3D_ITERATIONS = 5000;

/** Transforms do not count towards the iteration limit, so their `count` has a lower maximum. */
const MAX_TRANSFORM_COUNT = 100;

/** The parameters of a slot except those that identify its formula. */
export function getSlotFields(slot: FormulaReference): Fields {
  const formula = getFormula(slot);
  const count = defineInteger({
    label: 'Count',
    help: 'The number of consecutive steps of this slot.',
    default: 1,
    min: 1,
    max: getEstimatorTraits(formula).isTransform ? MAX_TRANSFORM_COUNT : MAX_3D_ITERATIONS,
    slider: [1, 20],
  });
  return { count, ...formula.fields };
}

const bypassParameter = defineOptional(
  defineBoolean({ label: 'Bypass', help: 'Skips the slot, and keeps its parameters.', default: false }),
);

/** Building a schema takes longer than parsing with it. */
const slotSchemas = new WeakMap<Formula3D, z.ZodType>();

const getSlotSchema = (slot: FormulaReference): z.ZodType<FormulaSlot> =>
  slotSchemas.getOrInsertComputed(getFormula(slot), () => {
    const fields = { ...getSourceFields(slot.id), ...getSlotFields(slot), bypass: bypassParameter };
    return z.strictObject({ id: z.string(), ...mapValues(fields, ({ schema }) => schema) });
  }) as z.ZodType<FormulaSlot>;

const getReferenceSchema = memoize((id: string) =>
  z.looseObject({ id: z.string(), ...mapValues(getSourceFields(id), ({ schema }) => schema) }),
);

/** Validates `code` before it is compiled. */
const referenceSchema = createDependentSchema(
  z.looseObject({ id: z.string().default(DEFAULT_FORMULA) }),
  ({ id }) => getReferenceSchema(id),
  'id',
);

const slotSchema = createDependentSchema(referenceSchema, getSlotSchema, 'code');

const defineIterations = (help: string, defaultValue: number): NumberParameter =>
  defineInteger({ label: 'Iterations', help, default: defaultValue, min: 1, max: MAX_3D_ITERATIONS, slider: [1, 100] });

const defineSlotNumber = (label: string, help: string, first: number): NumberParameter =>
  defineInteger({ label, help, default: first, min: first, max: MAX_SLOTS });

const hybrid = defineGroup(
  { label: 'Hybrid', help: 'How two or more slots form one shape.', advanced: true },
  {
    mode: defineEnum({
      label: 'Mode',
      help: 'Alternate runs the slots in sequence. Interpolate blends the first two. Combine applies a CSG operator to two shapes.',
      default: 'alternate',
      options: { alternate: 'Alternate', interpolate: 'Interpolate', combine: 'Combine' },
    }),
    repeatFrom: defineSlotNumber('Repeat from', 'The slot at which the loop continues after the last one.', 1),
    weight: defineFloatOption('Weight', 'In Interpolate mode: the weight of the second slot.', 0.5, [0, 1]),
    operator: defineEnum({
      label: 'Operator',
      help: 'In Combine mode: the CSG operator. Mix evaluates a dIFS second shape at the first shape’s last orbit point.',
      default: 'union',
      options: combineOperators,
    }),
    blendDistance: defineFloatOption(
      'Blend distance',
      'In Combine mode: the distance within which the shapes blend.',
      0.5,
      [0, 2],
    ),
    secondPart: defineGroup(
      { label: 'Second shape', help: 'In Combine mode: the slots of the second shape.' },
      {
        from: defineSlotNumber('First slot', 'The second shape is this slot and those after it.', 2),
        repeatFrom: defineSlotNumber(
          'Repeat from',
          'The slot at which the second shape’s loop continues after the last one.',
          2,
        ),
        iterations: defineIterations('The second shape’s iteration limit.', 60),
      },
    ),
    mix: defineGroup(
      { label: 'Mix', help: 'For the Mix operator.' },
      {
        power: defineFloatOption(
          'Power',
          'The expansion per iteration of a first shape that has no derivative.',
          2,
          [1, 8],
        ),
        colourSource: defineEnum({
          label: 'Colour source',
          help: 'The shape whose iterations and orbit trap colour the surface.',
          default: 'both',
          options: { both: 'Both', first: 'First shape', second: 'Second shape' },
        }),
      },
    ),
  },
);

/** The parameters that define the geometry, independently of the camera. */
export const shapeFields = {
  formulas: defineCustom(
    { label: 'Formulas', help: 'Up to six slots: each is a formula’s `id`, a `count` and that formula’s parameters.' },
    z
      .array(slotSchema)
      .min(1)
      .max(MAX_SLOTS)
      .refine((slots) => slots.some(countsAsIteration), 'transforms alone draw nothing: add a formula')
      .refine(
        (slots) => slots.some((slot) => !slot.bypass && countsAsIteration(slot)),
        'every formula that draws a shape is bypassed',
      )
      .refine((slots) => slots.filter(isWgslSlot).length <= 1, 'only one slot can be a WGSL step')
      .prefault([{ id: DEFAULT_FORMULA }]),
  ),
  iterations: defineAutoNumber(
    defineIterations(
      'More give finer detail. Except in a single Mandelbox and in dIFS, a point that reaches the limit is solid.',
      15,
    ),
    15,
  ),
  julia: defineOptional(
    defineVector({
      label: 'Julia',
      help: 'Adds this constant at each iteration, instead of the starting point.',
      default: [0.3, -0.9, 1.4],
      min: -1e6,
      max: 1e6,
      step: 0.01,
      slider: [-5, 5],
    }),
  ),
  hybrid,
  bailout: defineNumber({
    label: 'Bailout',
    help: 'The escape radius. A single Mandelbox ignores it.',
    default: 1024,
    min: 0.001,
    max: 1e150,
    step: 1,
    slider: [2, 1024],
    advanced: true,
  }),
  numericEstimate: defineBoolean({
    label: 'Numeric estimate',
    help: 'Estimates distance by finite differences of four orbits. It is slower, and suits non-conformal transforms.',
    default: false,
    advanced: true,
  }),
  fourthDimension: defineGroup(
    { label: 'Fourth dimension', help: 'For the quaternion and MixPinski formulas.', advanced: true },
    {
      rotation: defineAnglesOption('Rotation', 'Rotates the 3D slice in the planes XW, YW and ZW, in degrees.'),
      juliaW: defineFloatOption('Julia W', 'The w component of the Julia constant.', 0, [-2, 2]),
    },
  ),
};
