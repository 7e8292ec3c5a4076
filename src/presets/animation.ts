import { z } from 'zod';
import { defineCustom, defineOptional } from '../parameters/declare.ts';

export const MAX_KEYFRAMES = 10_000;
export const MAX_DURATION_SECONDS = 86_400;

export const durationSchema = z.number().positive().max(MAX_DURATION_SECONDS);

/** How a value moves from a key to the next. */
export const EASINGS = { smooth: 'Smooth', linear: 'Linear', eased: 'Eased', step: 'Step', repeating: 'Repeating' };
export type Easing = keyof typeof EASINGS;

export const WAVE_SHAPES = { sine: 'Sine', triangle: 'Triangle', noise: 'Noise' };

const keyframeSchema = z.looseObject({
  time: z.number().min(0).max(MAX_DURATION_SECONDS),
  /** By dotted path. The default is smooth. */
  easing: z.record(z.string(), z.enum(Object.keys(EASINGS) as Easing[])).optional(),
});

const oscillatorSchema = z.strictObject({
  shape: z.enum(Object.keys(WAVE_SHAPES) as (keyof typeof WAVE_SHAPES)[]).default('sine'),
  period: durationSchema.min(0.001).default(4),
  /** A decimal string can hold an amplitude below the range of f64, for the centre of a deep 2D view. */
  amplitude: z.union(
    [z.number(), z.string().regex(/^-?\d(\.\d{1,20})?e-(\d{1,5}|10000\d)$/)],
    'expected a number, or a string such as "1e-400"',
  ),
  /** In degrees. */
  phase: z.number().default(0),
});

export const animationSchema = z.strictObject({
  fps: z.number().min(0.01).max(1000).default(30),
  /** The duration of acceleration and deceleration at a keyframe, in seconds. */
  ease: z.number().min(0).max(MAX_DURATION_SECONDS).default(1),
  /** The last keyframe's time is then the period. */
  loop: z.boolean().optional(),
  /** For motion blur: how long the shutter is open, in degrees of a frame's duration. */
  shutter: z.number().min(0).max(360).optional(),
  /** By the dotted path of the number that each is added to. */
  oscillators: z.record(z.string(), oscillatorSchema).optional(),
  keyframes: z.array(keyframeSchema).max(MAX_KEYFRAMES).default([]),
});

export type Keyframe = z.output<typeof keyframeSchema>;
export type Oscillator = z.output<typeof oscillatorSchema>;
export type Animation = z.output<typeof animationSchema>;

export const animationParameter = defineOptional(
  defineCustom(
    {
      label: 'Animation',
      help: '`fps`, the seconds of `ease`, `loop`, the degrees of `shutter`, `oscillators`, and `keyframes`: each is a `time` in seconds and any part of a preset.',
    },
    animationSchema,
  ),
);

/** The preset's animation, or the default one with no keyframes. */
export const getAnimation = (preset: { animation?: Animation }): Animation =>
  preset.animation ?? animationSchema.parse({});

export const getDuration = ({ keyframes }: Animation): number => Math.max(0, ...keyframes.map(({ time }) => time));

/** Absorbs the rounding error of a time multiplied by `fps`. */
const FRAME_TOLERANCE = 1e-6;

/** Frame i shows time i / fps, up to and including the last keyframe. A loop omits that frame, which equals its first. */
export function getFrameCount(animation: Animation): number {
  const lastFrame = getDuration(animation) * animation.fps;
  return animation.loop ? Math.max(1, Math.round(lastFrame)) : Math.floor(lastFrame + FRAME_TOLERANCE) + 1;
}

/** A loop's frames divide its period evenly, also where that is not a whole number of frames at `fps`. */
export function getFrameTime(animation: Animation, index: number): number {
  return animation.loop ? (index * getDuration(animation)) / getFrameCount(animation) : index / animation.fps;
}
