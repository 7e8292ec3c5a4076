import { z } from 'zod';
import { defineCustom, getDefault, defineOptional } from '../../parameters/declare.ts';
import { memoizeLast } from '../../parameters/memoize.ts';
import { parseUserWgsl } from './user-wgsl.ts';

export const MAX_CODE_LENGTH = 20_000;

const schema = z.strictObject({
  code: z.string().max(MAX_CODE_LENGTH),
  /** The sliders' values, by the names that the code declares. */
  values: z.record(z.string(), z.number()).default({}),
});

export type DistanceFunction = z.output<typeof schema>;

export const distanceFunctionParameter = defineOptional(
  defineCustom(
    {
      label: 'Distance function',
      help: 'WGSL that replaces the formulas: `code`, and its sliders’ `values`.',
    },
    schema,
  ),
);

/** The default value of each slider that `code` declares. */
export const getSliderDefaults = memoizeLast((code): DistanceFunction['values'] =>
  Object.fromEntries(Object.entries(parseUserWgsl(code).sliders).map(([name, slider]) => [name, getDefault(slider)])),
);

/** Adds the default of each slider that has no value in the preset, because interpolation needs both endpoints. */
export function fillSliderDefaults<P extends object>(preset: P & { distanceFunction?: DistanceFunction }): P {
  if (!preset.distanceFunction) return preset;
  const { code, values } = preset.distanceFunction;
  return { ...preset, distanceFunction: { code, values: { ...getSliderDefaults(code), ...values } } };
}
