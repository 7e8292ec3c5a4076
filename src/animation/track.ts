import { formatHex, interpolate, oklab } from 'culori';
import { lerp } from '../math/scalars.ts';
import type { ResolvedKeyframe } from '../presets/keyframes.ts';
import { createTimingFunction, type Segment, type Timing } from './easing.ts';

/** A value as a function of time. */
export type Track<Value = unknown> = (time: number) => Value;

/** Interpolates a value between two consecutive keyframes. */
export interface Interpolator<Value> extends Segment {
  /** Requires 0 < `t` < 1. */
  evaluate(t: number): Value;
}

/** A track that passes exactly through `keyframes`. Each segment's interpolator is created on first use. */
export function createTrack<Value>(
  keyframes: ResolvedKeyframe<Value>[],
  timing: Timing,
  createInterpolator: (from: Value, to: Value, index: number) => Interpolator<Value>,
): Track<Value> {
  const interpolators: Interpolator<Value>[] = [];
  const getInterpolator = (index: number): Interpolator<Value> =>
    (interpolators[index] ??= createInterpolator(keyframes[index]!.value, keyframes[index + 1]!.value, index));
  const times = keyframes.map(({ time }) => time);
  const getSegmentPosition = createTimingFunction(times, getInterpolator, timing);
  return (time) => {
    const { segmentIndex, t } = getSegmentPosition(time);
    return t > 0 && t < 1 ? getInterpolator(segmentIndex).evaluate(t) : keyframes[segmentIndex + Math.round(t)]!.value;
  };
}

export function interpolateNumber(from: number, to: number): Interpolator<number> {
  return { length: Math.abs(to - from), direction: [to - from], evaluate: (t) => lerp(from, to, t) };
}

export function interpolateColour(from: string, to: string): Interpolator<string> {
  const [start, end] = [oklab(from)!, oklab(to)!];
  const direction = [end.l - start.l, end.a - start.a, end.b - start.b];
  const sampleColour = interpolate([start, end], 'oklab');
  return { length: Math.hypot(...direction), direction, evaluate: (t) => formatHex(sampleColour(t)) };
}
