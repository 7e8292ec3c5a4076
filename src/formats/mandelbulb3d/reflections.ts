// Mandelbulb3D adds a reflection times the specular colour and an amount. `strength` is their product for a white surface.
import { clamp } from 'es-toolkit';
import { roundSignificant } from '../../math/scalars.ts';
import { lightingParameter, type Lighting } from '../../presets/mandelbox/lighting.ts';
import { reflectionStruct } from './layout.ts';
import { getSpecularLevel } from './specular.ts';

type Reflections = Lighting['reflections'];

const { min: MIN_BOUNCES, max: MAX_BOUNCES } = lightingParameter.fields.reflections.fields.bounces;

export function readReflections(file: Uint8Array): Partial<Reflections> {
  const { enabled, amount, bounces } = reflectionStruct.get(file);
  if (!enabled) return {};
  return {
    enabled,
    strength: clamp(roundSignificant(amount * getSpecularLevel(file), 4) || 0, 0, 1),
    bounces: clamp(bounces, MIN_BOUNCES, MAX_BOUNCES),
  };
}

/** The file's own amount while `strength` is as imported, since that may exceed the range of `strength`. */
export const getReflectionAmount = (file: Uint8Array, { strength }: Reflections): number =>
  strength === readReflections(file).strength ? reflectionStruct.get(file).amount : strength / getSpecularLevel(file);

export function writeReflections(file: Uint8Array, reflections: Reflections): void {
  const { enabled, bounces } = reflections;
  reflectionStruct.set(
    file,
    enabled ? { enabled, bounces, amount: getReflectionAmount(file, reflections) } : { enabled },
  );
}
