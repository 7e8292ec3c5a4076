import { toAmplitude } from '../../../animation/oscillators.ts';
import { LowPrecisionDecimal } from '../../../bignum/decimal.ts';
import { computeCameraDistance } from '../../../camera/camera-distance.ts';
import { getAtPath } from '../../../parameters/paths.ts';
import { getAnimation, getDuration } from '../../../presets/animation.ts';
import { findParameter } from '../../../presets/find-parameter.ts';
import type { Preset } from '../../../presets/preset.ts';
import { getCurrentPreset, setParameter } from '../../../state/store.ts';

const PERIOD_SECONDS = 4;
/** A fraction of `getMagnitude`. */
const RELATIVE_AMPLITUDE = 0.1;

/** The scale of the view for a coordinate. For another number, its absolute value, or half its slider's range at 0. */
function getMagnitude(preset: Preset, path: string[]): number | string {
  if (/^view\.(re|im)$|^camera\.position/.test(path.join('.')))
    return preset.scene === 'mandelbrot' ? preset.view.radius : computeCameraDistance(preset).surfaceDistance || 1;
  const parameter = findParameter(preset, path);
  const [min, max] = (parameter && 'slider' in parameter && parameter.slider) || [-1, 1];
  return Math.abs(Number(getAtPath(preset, path))) || (max - min) / 2;
}

/** Adds an oscillator to the number at `path`, unless it has one. An animation of no duration gets one period. */
export function addOscillator(path: string[]): void {
  const preset = getCurrentPreset();
  const animation = getAnimation(preset);
  const amplitude = toAmplitude(
    new LowPrecisionDecimal(getMagnitude(preset, path)).times(RELATIVE_AMPLITUDE).toSignificantDigits(2),
  );
  const keyframes =
    getDuration(animation) > 0 ? animation.keyframes : [...animation.keyframes, { time: PERIOD_SECONDS }];
  setParameter(['animation'], {
    ...animation,
    keyframes,
    oscillators: { [path.join('.')]: { period: PERIOD_SECONDS, amplitude }, ...animation.oscillators },
  });
}
