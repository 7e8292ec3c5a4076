// Parameter declarations for formulas. Imported files have values far outside the useful range, so only the slider's
// range is narrow.
import { defineInteger, defineNumber, defineVector } from '../../parameters/declare.ts';
import type { NumberParameter, VectorParameter } from '../../parameters/parameter.ts';

type Range = readonly [number, number];
export type Vec3Parameter = VectorParameter<[number, number, number]>;

export const OPTION_LIMITS = { min: -1e9, max: 1e9 };

export const defineFloatOption = (label: string, help: string, defaultValue: number, slider: Range): NumberParameter =>
  defineNumber({ label, help, default: defaultValue, ...OPTION_LIMITS, step: 0.001, slider });

export const defineIntegerOption = (
  label: string,
  help: string,
  defaultValue: number,
  slider: Range,
): NumberParameter => defineInteger({ label, help, default: defaultValue, ...OPTION_LIMITS, slider });

export const defineVec3Option = (
  label: string,
  help: string,
  defaultValue: [number, number, number],
  slider: Range = [-2, 2],
): Vec3Parameter => defineVector({ label, help, default: defaultValue, ...OPTION_LIMITS, step: 0.001, slider });

export const defineAnglesOption = (label: string, help: string, degrees = 0): Vec3Parameter => ({
  ...defineVec3Option(label, help, [degrees, degrees, degrees], [-180, 180]),
  step: 0.1,
});

export const defineRotationOption = (label = 'Rotation', degrees = 0): Vec3Parameter =>
  defineAnglesOption(label, 'Degrees about X, Y and Z.', degrees);

export const defineScaleOption = (defaultValue: number): NumberParameter =>
  defineFloatOption('Scale', 'The scale factor per iteration.', defaultValue, [-4, 4]);

export const defineFoldOption = (defaultValue: number): NumberParameter =>
  defineFloatOption('Fold', 'The coordinate at which the box fold reflects each axis.', defaultValue, [0, 3]);

export const defineMinRadiusOption = (defaultValue: number): NumberParameter =>
  defineFloatOption(
    'Min radius',
    'The radius inside which the sphere fold is a uniform scale.',
    defaultValue,
    [0, 1.5],
  );

export const scaleVaryOption = defineFloatOption(
  'Scale vary',
  'Changes the scale from one step to the next.',
  0,
  [-0.5, 0.5],
);

export const defineMapOption = (defaultValue: number): NumberParameter =>
  defineIntegerOption(
    'Map',
    'The number of the image in `maps`, and in Mandelbulb3D’s M3Maps directory.',
    defaultValue,
    [1, 15],
  );
