// Random changes of single values, within the ranges that their declarations give.
import { clamp } from 'es-toolkit';
import type { Random } from '../../math/random.ts';
import { roundSignificant } from '../../math/scalars.ts';
import type { Bounds, Parameter } from '../../parameters/parameter.ts';

/** The largest standard deviation of a change at strength 1, as a fraction of the slider's range. */
const MAX_DEVIATION = 0.35;
/** The standard deviation varies by this factor, because a sensitive parameter needs small changes. */
const DEVIATION_SPREAD = 4;
/** At strength 1. A jump to any value of the range can reach a distant kind of shape, such as a negative scale's. */
const JUMP_PROBABILITY = 0.4;
const SIGNIFICANT_DIGITS = 4;

/** Adds Gaussian noise to `value`. The result is within the slider's range, extended to include `value`. */
export function perturbNumber(bounds: Bounds, value: number, strength: number, random: Random): number {
  const magnitude = Math.max(1, Math.abs(value));
  const [low, high] = bounds.slider ?? [Math.max(bounds.min, -2 * magnitude), Math.min(bounds.max, 2 * magnitude)];
  const [min, max] = [Math.min(low, value), Math.max(high, value)];
  const deviation = strength * MAX_DEVIATION * (max - min) * random.nextLogUniform(1 / DEVIATION_SPREAD, 1);
  const isJump = random.nextBoolean(strength ** 2 * JUMP_PROBABILITY);
  const change = isJump ? random.nextFloat(min, max) - value : random.nextGaussian(deviation);
  // Reflection keeps a value at the end of its range from staying there.
  const next = value + change < min || value + change > max ? value - change : value + change;
  return clamp(roundSignificant(next, SIGNIFICANT_DIGITS), min, max);
}

export const isMutable = ({ kind }: Parameter): boolean => ['number', 'vector', 'boolean', 'enum'].includes(kind);

/** Returns a random neighbour of `value`, or `value` itself if `parameter` is not mutable. */
export function mutateValue(parameter: Parameter, value: unknown, strength: number, random: Random): unknown {
  switch (parameter.kind) {
    case 'number': {
      const current = value as number;
      const next = perturbNumber(parameter, current, strength, random);
      return parameter.isInteger ? current + Math.sign(next - current) * Math.ceil(Math.abs(next - current)) : next;
    }
    case 'vector': {
      const components = value as number[];
      const changedIndex = random.nextBoolean() ? random.nextIndex(components.length) : undefined;
      return components.map((component, index) =>
        index === (changedIndex ?? index) ? perturbNumber(parameter, component, strength, random) : component,
      );
    }
    case 'boolean':
      return random.nextBoolean(strength) ? !value : value;
    case 'enum':
      return random.nextBoolean(strength) ? random.pickElement(Object.keys(parameter.options)) : value;
    default:
      return value;
  }
}
