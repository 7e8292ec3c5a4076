import { defineNumber, defineBoolean } from '../../parameters/declare.ts';
import type { NumberParameter, BooleanParameter } from '../../parameters/parameter.ts';

export const defineEnabled = (label: string, defaultValue: boolean): BooleanParameter =>
  defineBoolean({ label: 'On', help: `Enables ${label}.`, default: defaultValue });

export const defineAmount = (label: string, help: string, defaultValue: number, sliderMax: number): NumberParameter =>
  defineNumber({
    label,
    help,
    default: defaultValue,
    min: 0,
    max: 100 * sliderMax,
    step: 0.01,
    slider: [0, sliderMax],
  });

export const defineAngle = (label: string, help: string, degrees: number, limit: number): NumberParameter =>
  defineNumber({ label, help, default: degrees, min: -3600, max: 3600, step: 1, slider: [-limit, limit] });
