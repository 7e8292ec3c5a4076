// Division by zero is NaN or infinite on the CPU and indeterminate in WGSL, so a divisor that can be zero is limited.
import type { Operations, Real } from './operations.ts';

/** As a squared radius, this is about the resolution of f32 near 1. */
export const MIN_DIVISOR = 1e-12;

/** `divisor`, or `MIN_DIVISOR` if its magnitude is less than that. */
export const limitDivisor = ({ real, select }: Operations, divisor: Real): Real =>
  select(divisor.abs().lessThan(MIN_DIVISOR), real(MIN_DIVISOR), divisor);

/** `limitDivisor` for a formula's parameter, at no cost per step. */
export const limitConstantDivisor = (divisor: number): number =>
  Math.abs(divisor) < MIN_DIVISOR ? MIN_DIVISOR : divisor;
