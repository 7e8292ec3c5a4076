// Fraktaler 3's .f3.toml. A key at its default is left out.
import { stringify } from 'smol-toml';
import { z } from 'zod';
import { getEscapeRadius, resolveIteration } from '../../formulas/2d/iteration-spec.ts';
import { validate } from '../../parameters/validate.ts';
import { DEFAULT_IMAGE } from '../../presets/image.ts';
import { type Preset } from '../../presets/preset.ts';
import type { ImportResult, WriteOptions, ExportResult } from '../format.ts';
import { assertExportable2D, getExportIterations } from './exportable.ts';
import { createLocation, radiusToZoom, zoomSchema, zoomToRadius } from './location.ts';
import { opcodeReader, toFormulaTable, toOpcodes } from './opcodes.ts';
import { MAX_SEQUENCE_LENGTH, readSteps, selectSequence, toExportedStep } from './step-sequence.ts';
import { parseToml } from './toml.ts';
import { collectWarnings } from '../warnings.ts';

/** Strict, because a misspelt key would otherwise take its default and open a different view. */
const defineTable = <Shape extends z.ZodRawShape>(shape: Shape): z.ZodPrefault<z.ZodObject<Shape, z.core.$strict>> =>
  z.strictObject(shape).prefault({} as never);
/** Accepts keys that do not affect the view. */
const ignoreKeys = (...keys: string[]): object => Object.fromEntries(keys.map((key) => [key, z.unknown().optional()]));
const flagSchema = z.boolean().default(false);
const createNumberSchema = (defaultValue: number): z.ZodDefault<z.ZodNumber> => z.number().default(defaultValue);
const coordinateSchema = z
  .string('expected a number in quotes')
  .transform((text) => text.replaceAll(/\s/g, ''))
  .default('0');

const schema = z.strictObject({
  ...ignoreKeys('program', 'version', 'reference', 'algorithm', 'render', 'newton', 'opencl'),
  location: defineTable({ real: coordinateSchema, imag: coordinateSchema, zoom: zoomSchema }),
  bailout: defineTable({
    iterations: createNumberSchema(1024),
    escape_radius: createNumberSchema(625),
    ...ignoreKeys('inscape_radius', 'maximum_reference_iterations', 'maximum_perturb_iterations', 'maximum_bla_steps'),
  }),
  image: defineTable({
    width: createNumberSchema(1024),
    height: createNumberSchema(576),
    subframes: createNumberSchema(1),
    ...ignoreKeys('subsampling', 'supersampling', 'dpi'),
  }),
  transform: defineTable({
    reflect: flagSchema,
    rotate: createNumberSchema(0),
    stretch_angle: createNumberSchema(0),
    stretch_amount: createNumberSchema(0),
    exponential_map: flagSchema,
    vertical_flip: flagSchema,
  }),
  formula: z
    .array(
      z.strictObject({
        abs_x: flagSchema,
        abs_y: flagSchema,
        neg_x: flagSchema,
        neg_y: flagSchema,
        power: createNumberSchema(2),
        opcodes: z.string().optional(),
      }),
    )
    .min(1)
    .max(MAX_SEQUENCE_LENGTH)
    .prefault([{}]),
  colour: z.unknown().optional(),
  postprocessing: z.unknown().optional(),
});

export function readFraktaler(text: string): ImportResult {
  const { location, bailout, image, transform, formula, colour, postprocessing } = validate(schema, parseToml(text));
  const opcodeSequences = formula.map(
    (step) =>
      step.opcodes?.trim().replaceAll(/\s+/g, ' ') ||
      toOpcodes([step.abs_x, step.abs_y, step.neg_x, step.neg_y], step.power),
  );
  const radius = zoomToRadius(location.zoom);
  const rotation = transform.reflect ? 0 - transform.rotate : transform.rotate;
  const parameters = {
    ...selectSequence(readSteps(opcodeSequences, opcodeReader, radius)),
    view: {
      re: location.real,
      im: location.imag,
      radius,
      rotation,
      mirror: transform.reflect,
      stretch: transform.stretch_amount / 100,
      // Fraktaler 3 stretches before it rotates; the studio stretches after.
      stretchAngle: transform.stretch_amount === 0 ? 0 : transform.stretch_angle + rotation,
    },
    maxIterations: bailout.iterations,
    escapeRadius: bailout.escape_radius,
    image: { width: image.width, height: image.height },
    // 0 means unlimited and 1 is the default, so neither is an explicit sample count.
    samples: image.subframes > 1 ? image.subframes : undefined,
  };
  const lossWarnings = collectWarnings({
    'The colouring is a shader, which is not carried over.': colour !== undefined,
    'The exponential map is not carried over: this is the plain view.': transform.exponential_map,
    'The vertical flip of saved images is not carried over: this is the view on screen.': transform.vertical_flip,
    'The post-processing is not carried over.': postprocessing !== undefined,
  });
  return createLocation(parameters, lossWarnings);
}

export function writeFraktaler(anyPreset: Preset, { size }: WriteOptions): ExportResult {
  const preset = assertExportable2D(anyPreset, 'Fraktaler 3');
  const { view } = preset;
  const { width, height } = size ?? preset.image ?? DEFAULT_IMAGE;
  const { iterations, warnings } = getExportIterations(preset, size);
  const limit = BigInt(iterations);
  const document = {
    program: 'fraktaler-3',
    location: { real: view.re, imag: view.im, zoom: radiusToZoom(view.radius) },
    bailout: {
      iterations: limit,
      maximum_reference_iterations: limit,
      maximum_perturb_iterations: limit,
      maximum_bla_steps: limit,
      escape_radius: getEscapeRadius(preset),
    },
    image: { width: BigInt(width), height: BigInt(height), subframes: BigInt(preset.samples) },
    transform: {
      reflect: view.mirror,
      rotate: view.mirror ? -view.rotation : view.rotation,
      stretch_angle: view.stretchAngle - view.rotation,
      stretch_amount: 100 * view.stretch,
    },
    formula: resolveIteration(preset).steps.map(({ definition }) =>
      toFormulaTable(toExportedStep(definition, 'Fraktaler 3')),
    ),
  };
  // Fraktaler 3 rejects an integer in a float field, so numbers are written as floats and BigInts as integers.
  const bytes = new TextEncoder().encode(stringify(document, { numbersAsFloat: true }));
  const lossWarnings = collectWarnings({
    'The palette and the colouring are not carried over: Fraktaler 3 colours with a shader.': true,
    'The animation is not carried over.': preset.animation !== undefined,
  });
  return { bytes, warnings: [...warnings, ...lossWarnings] };
}
