import { isEqual } from 'es-toolkit';
import type { Fields, Parameter } from '../parameters/parameter.ts';
import { getDuration, type Animation, type Keyframe } from '../presets/animation.ts';
import type { Camera } from '../presets/mandelbox/camera.ts';
import { getChildFields, unwrapParameter } from '../presets/find-parameter.ts';
import { computeCameraDistance } from '../camera/camera-distance.ts';
import { subtractPositions, withCamera } from '../camera/pose.ts';
import { sceneFields, type MandelboxPreset, type Preset } from '../presets/preset.ts';
import { interpolatePosition, interpolateQuaternion, type SurfaceDistanceFunction } from './camera-interpolation.ts';
import { canInterpolate, isJsonObject, type ResolvedKeyframe, type JsonObject } from '../presets/keyframes.ts';
import { findIntervalIndex, hasConstantSpeed, type Timing } from './easing.ts';
import { findEasing } from './lanes.ts';
import { closeLoop } from './loop.ts';
import { resolvePresetKeyframes } from './resolve-keyframes.ts';
import { interpolateLightOrigin } from './light-interpolation.ts';
import { interpolatePalette } from './palette-interpolation.ts';
import { interpolateDecimal, interpolateCentreAndRadius, type CentreAndRadius } from './view-interpolation.ts';
import { createTrack, interpolateColour, interpolateNumber, type Interpolator, type Track } from './track.ts';

/** A surface at this many chords of a segment does not affect the speed along it. */
const FAR_CHORDS = 1e6;

/** Identifies the value in a preset that a track animates. */
interface TrackContext {
  path: string;
  /** `undefined` inside the value of a custom parameter. */
  parameter?: Parameter;
  animation: Animation;
  easingsByTime: Map<number, Keyframe['easing']>;
  presetKeyframes: ResolvedKeyframe<JsonObject>[];
}

const isLightOrigin = ({ path }: TrackContext): boolean => /^\.lighting\.\w+\.point\.origin$/.test(path);

/** The whole preset as a function of time, without palette cycling or oscillators. */
export function createPresetTrack<P extends Preset>(preset: P): Track<P> {
  const animation = closeLoop(preset);
  const keyframes = resolvePresetKeyframes<Preset>({ ...preset, animation });
  const parameter = { kind: 'group', fields: sceneFields[preset.scene] as Fields } as Parameter;
  return createPiecewiseTrack(keyframes, {
    path: '',
    parameter,
    animation,
    easingsByTime: new Map(animation.keyframes.map(({ time, easing }) => [time, easing])),
    presetKeyframes: keyframes,
  }) as Track<P>;
}

/**
 * Splits `keyframes` into runs that can be interpolated. The value is held at the end of a run, then jumps to the next.
 */
function createPiecewiseTrack(keyframes: ResolvedKeyframe[], context: TrackContext): Track {
  // An absent origin is the world's.
  if (isLightOrigin(context)) return createContinuousTrack(keyframes, context);
  const runs: ResolvedKeyframe[][] = [];
  for (const [index, keyframe] of keyframes.entries()) {
    if (index > 0 && canInterpolate(keyframes[index - 1]!.value, keyframe.value)) runs.at(-1)!.push(keyframe);
    else runs.push([keyframe]);
  }
  const startTimes = runs.map((run) => run[0]!.time);
  const tracks = runs.map((run) => createContinuousTrack(run, context));
  return (time) => tracks[findIntervalIndex(startTimes, time)]!(time);
}

function getTiming(keyframes: ResolvedKeyframe[], { path, animation, easingsByTime }: TrackContext): Required<Timing> {
  return {
    ease: animation.ease,
    isClosed: animation.loop === true && keyframes[0]!.time === 0 && keyframes.at(-1)!.time === getDuration(animation),
    getEasing: (segmentIndex) => findEasing(easingsByTime.get(keyframes[segmentIndex]!.time), path.slice(1)),
  };
}

function createContinuousTrack(keyframes: ResolvedKeyframe[], context: TrackContext): Track {
  const { value: first } = keyframes[0]!;
  if (keyframes.every(({ value }) => isEqual(value, first))) return () => first;
  const interpolateWith = <Value>(interpolate: (from: Value, to: Value) => Interpolator<Value>): Track<Value> =>
    createTrack(keyframes as ResolvedKeyframe<Value>[], getTiming(keyframes, context), interpolate);
  const parameter = unwrapParameter(context.parameter);

  if (context.path === '.view') return createViewTrack(keyframes as ResolvedKeyframe<JsonObject>[], context);
  if (context.path === '.camera.position')
    return createPositionTrack(keyframes as ResolvedKeyframe<Camera['position']>[], context);
  if (context.path === '.camera.quaternion') return interpolateWith(interpolateQuaternion);
  if (context.path === '.palette') return interpolateWith(interpolatePalette);
  if (isLightOrigin(context)) return interpolateWith(interpolateLightOrigin);
  if (isJsonObject(first)) return createObjectTrack(keyframes as ResolvedKeyframe<JsonObject>[], context);
  if (parameter?.kind === 'colour') return interpolateWith(interpolateColour);
  if (parameter?.kind === 'decimal') return interpolateWith(interpolateDecimal);
  if (typeof first !== 'number') {
    const times = keyframes.map(({ time }) => time);
    return (time) => keyframes[findIntervalIndex(times, time)]!.value;
  }
  const track = interpolateWith(interpolateNumber);
  return parameter?.kind === 'number' && parameter.isInteger ? (time) => Math.round(track(time)) : track;
}

/** Interpolates each property between the keyframes that specify it. */
function createObjectTrack(
  keyframes: ResolvedKeyframe<JsonObject>[],
  context: TrackContext,
  excludedNames: readonly string[] = [],
): Track<JsonObject> {
  const { value: first } = keyframes[0]!;
  const names = [...new Set(keyframes.flatMap(({ value }) => Object.keys(value)))].filter(
    (name) => !excludedNames.includes(name),
  );
  const fields = getChildFields(context.parameter, context.path.slice(1), first);
  const tracks = names.map((name) => {
    const childKeyframes = selectKeyframes([name], keyframes).map(({ time, value, explicitValue }) => ({
      time,
      value: value[name],
      explicitValue: isJsonObject(explicitValue) ? explicitValue[name] : undefined,
    }));
    return createPiecewiseTrack(childKeyframes, {
      ...context,
      path: `${context.path}.${name}`,
      parameter: fields[name],
    });
  });
  return (time) => {
    const entries = names.map((name, index) => [name, tracks[index]!(time)] as const);
    if (Array.isArray(first)) return entries.map(([, value]) => value) as unknown as JsonObject;
    return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
  };
}

const selectKeyframes = (
  names: readonly string[],
  keyframes: ResolvedKeyframe<JsonObject>[],
): ResolvedKeyframe<JsonObject>[] =>
  keyframes.filter(
    ({ explicitValue }, index) =>
      index === 0 || (isJsonObject(explicitValue) && names.some((name) => name in explicitValue)),
  );

/** `re`, `im` and `radius` share one interpolator; the other fields are independent. */
function createViewTrack(keyframes: ResolvedKeyframe<JsonObject>[], context: TrackContext): Track<JsonObject> {
  const names = ['re', 'im', 'radius'];
  const viewKeyframes = selectKeyframes(names, keyframes).map(({ time, value: { re, im, radius } }) => ({
    time,
    value: { re, im, radius },
  }));
  const otherFieldsTrack = createObjectTrack(keyframes, context, names);
  const centreAndRadiusTrack =
    viewKeyframes.length > 1
      ? createTrack(
          viewKeyframes as ResolvedKeyframe<CentreAndRadius>[],
          getTiming(viewKeyframes, { ...context, path: '.view.radius' }),
          interpolateCentreAndRadius,
        )
      : () => viewKeyframes[0]!.value;
  return (time) => ({ ...centreAndRadiusTrack(time), ...otherFieldsTrack(time) });
}

function createPositionTrack(keyframes: ResolvedKeyframe<Camera['position']>[], context: TrackContext): Track {
  const { presetKeyframes } = context;
  const times = presetKeyframes.map(({ time }) => time);
  const timing = getTiming(keyframes, context);
  const [beforeFirst, afterLast] = timing.isClosed ? [keyframes.at(-2), keyframes[1]] : [];
  return createTrack(keyframes, timing, (from, to, segmentIndex) => {
    const shape = presetKeyframes[findIntervalIndex(times, keyframes[segmentIndex + 1]!.time)]!
      .value as MandelboxPreset;
    const chord = subtractPositions(to, from);
    // At a constant distance from the surface, the speed is constant.
    const getSurfaceDistance: SurfaceDistanceFunction = hasConstantSpeed(timing.getEasing(segmentIndex))
      ? () => FAR_CHORDS * Math.hypot(...chord)
      : (position) => computeCameraDistance(withCamera(shape, { position })).surfaceDistance;
    const [before, after] = [keyframes[segmentIndex - 1] ?? beforeFirst, keyframes[segmentIndex + 2] ?? afterLast];
    const interpolator = interpolatePosition([before?.value, from, to, after?.value], getSurfaceDistance);
    // A loop between two positions has to stop at each.
    return timing.isClosed && keyframes.length === 3 ? { ...interpolator, direction: chord } : interpolator;
  });
}
