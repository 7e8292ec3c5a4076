import type { Decimal } from 'decimal.js';
import { clamp } from 'es-toolkit';
import { LowPrecisionDecimal, offsetCoordinate } from '../bignum/decimal.ts';
import { Random } from '../math/random.ts';
import { lerp, modulo, smoothstep } from '../math/scalars.ts';
import type { Parameter } from '../parameters/parameter.ts';
import { getAtPath, setAtPath } from '../parameters/paths.ts';
import { getDuration, type Animation, type Oscillator } from '../presets/animation.ts';
import { findParameter } from '../presets/find-parameter.ts';
import { clampCoordinate } from '../presets/mandelbrot/view.ts';
import type { Preset } from '../presets/preset.ts';
import type { Track } from './track.ts';

/** Each maps a number of cycles to a value from −1 to 1. Noise repeats after `cycleCount` cycles. */
const WAVES: Record<Oscillator['shape'], (cycles: number, cycleCount: number, seed: number) => number> = {
  sine: (cycles) => Math.sin(2 * Math.PI * cycles),
  triangle: (cycles) => 1 - 4 * Math.abs(modulo(cycles + 0.25, 1) - 0.5),
  noise(cycles, cycleCount, seed) {
    // Two random values per cycle, as a sine has two extremes.
    const index = Math.floor(2 * cycles);
    const getPoint = (offset: number): number =>
      new Random(seed + modulo(index + offset, 2 * cycleCount)).nextFloat(-1, 1);
    return lerp(getPoint(0), getPoint(1), smoothstep(2 * cycles - index));
  },
};

/** Below about this magnitude, f64 loses digits of a product with a wave. */
const MIN_NUMERIC_AMPLITUDE = 1e-290;

/** Returns the stored form of an amplitude: a number, unless it is too small for one. */
export function toAmplitude(value: Decimal.Value): Oscillator['amplitude'] {
  const decimal = new LowPrecisionDecimal(value);
  return decimal.isZero() || decimal.abs().gte(MIN_NUMERIC_AMPLITUDE)
    ? decimal.toNumber()
    : decimal.toSignificantDigits().toExponential();
}

const NOISE_CYCLE_COUNT = 2 ** 29;

/** Returns a wave of amplitude 1. In a loop, the period is rounded so that a whole number of cycles fits. */
function createWave(dottedPath: string, { shape, period, phase }: Oscillator, animation: Animation): Track<number> {
  const loopPeriod = animation.loop ? getDuration(animation) : 0;
  const cycleCount = loopPeriod ? Math.max(1, Math.round(loopPeriod / period)) : NOISE_CYCLE_COUNT;
  const frequency = loopPeriod ? cycleCount / loopPeriod : 1 / period;
  // The hash fills the seed's high word, so that similar paths do not give shifted copies of one noise.
  const seed = 2 ** 32 * [...dottedPath].reduce((hash, character) => (31 * hash + character.charCodeAt(0)) % 65_521, 0);
  return (time) => WAVES[shape](frequency * time + phase / 360, cycleCount, seed);
}

/** Whether the value at `path` is a number. A decimal counts, unless it is the radius, which must stay positive. */
export function canOscillate(preset: Preset, path: string[]): boolean {
  const value = getAtPath(preset, path);
  if (typeof value === 'number') return findParameter(preset, path) !== undefined || path[0] === 'distanceFunction';
  return value !== undefined && findParameter(preset, path)?.kind === 'decimal' && path.at(-1) !== 'radius';
}

function offsetValue(value: number | string, offset: number | Decimal, parameter?: Parameter): number | string {
  if (typeof value === 'string') return clampCoordinate(offsetCoordinate(value, offset, offset));
  const sum = value + Number(offset);
  if (!parameter || !('min' in parameter)) return sum;
  const clamped = clamp(sum, parameter.min, parameter.max);
  return parameter.kind === 'number' && parameter.isInteger ? Math.round(clamped) : clamped;
}

function addOffset(preset: Preset, path: string[], amplitude: Oscillator['amplitude'], wave: number): Preset {
  const offset = typeof amplitude === 'number' ? amplitude * wave : new LowPrecisionDecimal(amplitude).times(wave);
  if (new LowPrecisionDecimal(offset).isZero() || !canOscillate(preset, path)) return preset;
  const value = offsetValue(getAtPath(preset, path) as number | string, offset, findParameter(preset, path));
  return setAtPath(preset, path, value) as Preset;
}

/** Adds each oscillator to its parameter, within that parameter's range. */
export function addOscillators(track: Track<Preset>, animation: Animation): Track<Preset> {
  const waves = Object.entries(animation.oscillators ?? {}).map(([dottedPath, oscillator]) => ({
    path: dottedPath.split('.'),
    amplitude: oscillator.amplitude,
    getWave: createWave(dottedPath, oscillator, animation),
  }));
  return (time) =>
    waves.reduce(
      (preset, { path, amplitude, getWave }) => addOffset(preset, path, amplitude, getWave(time)),
      track(time),
    );
}
