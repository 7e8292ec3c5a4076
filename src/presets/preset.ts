import { z } from 'zod';
import { createObjectSchema, defineOptional, defineText } from '../parameters/declare.ts';
import { InputError } from '../parameters/input-error.ts';
import type { Fields, FieldValues } from '../parameters/parameter.ts';
import { validate } from '../parameters/validate.ts';
import { animationParameter } from './animation.ts';
import { resolveKeyframes, type JsonObject } from './keyframes.ts';
import { imageParameter, samplesParameter } from './image.ts';
import { mandelboxFields } from './mandelbox/fields.ts';
import { mandelbrotFields } from './mandelbrot/fields.ts';

export const PRESET_VERSION = 1;

export const commonFields = {
  title: defineOptional(
    defineText({
      label: 'Title',
      help: 'Names the view and its exports.',
      default: '',
      maxLength: 200,
      advanced: true,
    }),
  ),
  image: imageParameter,
  samples: samplesParameter,
  animation: animationParameter,
};

/** The parameters of each scene, from which validation, the panel and the reference are derived. */
export const sceneFields = {
  mandelbrot: { ...mandelbrotFields, ...commonFields },
  mandelbox: { ...mandelboxFields, ...commonFields },
};

export type Scene = keyof typeof sceneFields;
export type ScenePreset<S extends Scene> = { version: typeof PRESET_VERSION; scene: S } & FieldValues<
  (typeof sceneFields)[S]
>;
export type MandelbrotPreset = ScenePreset<'mandelbrot'>;
export type MandelboxPreset = ScenePreset<'mandelbox'>;

/** The complete state of a view: the same value is rendered, saved to files and links, and kept in the undo history. */
export type Preset = MandelbrotPreset | MandelboxPreset;

const headerSchema = z.looseObject(
  { version: z.int().positive(), scene: z.unknown().optional(), $schema: z.string().optional() },
  'expected a preset: a JSON object',
);
const sceneSchema = z.object({ scene: z.enum(['mandelbrot', 'mandelbox']) });
const bodySchemas = {
  mandelbrot: createObjectSchema(sceneFields.mandelbrot),
  mandelbox: createObjectSchema(sceneFields.mandelbox),
};

/** Fills in every default, or throws an `InputError` that names the invalid field. */
export function parsePreset(value: unknown): Preset {
  const { version, scene: _scene, $schema: _schema, ...body } = validate(headerSchema, value);
  if (version > PRESET_VERSION) {
    throw new InputError(`version: this preset is from a newer Fractal Studio (format ${version}); update to open it`);
  }
  const { scene } = validate(sceneSchema, value);
  const preset = { version, scene, ...validate<JsonObject>(bodySchemas[scene], body) } as Preset;
  if (preset.animation)
    resolveKeyframes(preset, preset.animation.keyframes, (values) => parseParameters(scene, values));
  return preset;
}

/** Validates some top-level parameters of a scene. It adds no others, whose defaults would take ten times as long. */
export function parseParameters(scene: Scene, values: JsonObject): JsonObject {
  const fields: Fields = sceneFields[scene];
  const parsed: JsonObject = {};
  for (const [key, value] of Object.entries(values)) {
    const result = Object.hasOwn(fields, key) ? fields[key]!.schema.safeParse(value) : undefined;
    // The scene's schema throws the error that `parsePreset` would.
    if (!result?.success) return validate<JsonObject>(bodySchemas[scene], values);
    parsed[key] = result.data;
  }
  return parsed;
}

/** A preset of this scene with the given parameters, and the default for the rest. */
export function createPreset<S extends Scene>(scene: S, parameters: object = {}): ScenePreset<S> {
  return parsePreset({ ...parameters, version: PRESET_VERSION, scene }) as unknown as ScenePreset<S>;
}
