/** The largest finite half float. */
export const MAX_HALF = 65_504;

export const toRadians = (degrees: number): number => (degrees * Math.PI) / 180;
export const toDegrees = (radians: number): number => (radians * 180) / Math.PI;

export const lerp = (from: number, to: number, t: number): number => from + (to - from) * t;

/** Rises from 0 to 1 over [0, 1] with zero slope at both ends, and is constant outside it. */
export const smoothstep = (x: number): number => (x <= 0 ? 0 : x >= 1 ? 1 : x * x * (3 - 2 * x));

/** The remainder in [0, `divisor`), also for a negative `value`. */
export const modulo = (value: number, divisor: number): number => value - divisor * Math.floor(value / divisor);

/** Rounds to `digits` significant digits, which removes the rounding error of a unit conversion from a displayed value. */
export const roundSignificant = (value: number, digits = 6): number => Number(value.toPrecision(digits));

/** The element at `fraction` of the ascending, non-empty `sorted`. */
export const getQuantile = (sorted: ArrayLike<number>, fraction: number): number =>
  sorted[Math.round(fraction * (sorted.length - 1))]!;

const MIN_NORMAL_SINGLE = 2 ** -126;
const MAX_SINGLE = 2 ** 128 - 2 ** 104;

/** Limits the magnitude of a non-zero `value` to the normal range of f32. */
export const clampToSingle = (value: number): number =>
  Math.sign(value) * Math.min(Math.max(Math.abs(value), MIN_NORMAL_SINGLE), MAX_SINGLE);
