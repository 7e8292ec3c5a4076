// A formula file is untrusted. These limits bound the time and memory of its translation, and the size of its shader.
import { InputError } from '../../../parameters/input-error.ts';

export const LIMITS = {
  'characters of text': 2 ** 16,
  'bytes of machine code': 4095,
  'option values': 16,
  'bytes of options': 256,
  'instructions after unrolling': 20_000,
  'branches after unrolling': 1000,
  variables: 256,
  'levels of nesting': 64,
  'open branches': 64,
  'symbolic operations': 250_000,
  'intermediate graph nodes': 60_000,
  'graph nodes': 4000,
  uniforms: 512,
};

/** Throws an `InputError` if `count` exceeds the limit on `quantity`. */
export function assertWithinLimit(quantity: keyof typeof LIMITS, count: number): void {
  if (count > LIMITS[quantity]) throw new InputError(`it has more than ${LIMITS[quantity]} ${quantity}`);
}
