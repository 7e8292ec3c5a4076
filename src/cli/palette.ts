import { isEqual, omit } from 'es-toolkit';
import { InputError } from '../parameters/input-error.ts';
import type { Palette } from '../presets/palette.ts';
import type { Preset } from '../presets/preset.ts';

/** Replaces the palette of the preset and of its keyframes, which would otherwise override it. */
export function replacePalette(preset: Preset, palette: Palette): { preset: Preset; warnings: string[] } {
  const { animation } = preset;
  if (!animation?.keyframes.some((keyframe) => 'palette' in keyframe)) {
    return { preset: { ...preset, palette }, warnings: [] };
  }
  const keyframes = animation.keyframes.map((keyframe) => ({ ...omit(keyframe, ['palette']), time: keyframe.time }));
  return {
    preset: { ...preset, palette, animation: { ...animation, keyframes } },
    warnings: ["--palette replaces the keyframes' palettes too."],
  };
}

/** A palette file opens as the home view, which may replace only another home view. `existing` is undefined if unreadable. */
export function assertNoViewLost(
  homePreset: Preset,
  existing: Preset | undefined,
  { command, input, output }: { command: string; input: string; output: string },
): void {
  const getView = (preset: Preset): object => omit(preset, ['palette', 'image', 'samples']);
  if (existing && isEqual(getView(existing), getView(homePreset))) return;
  throw new InputError(
    `${input} holds only a palette, so it would replace ${output} with the home view. ` +
      `To recolour that view: fractal-studio ${command} ${output} --palette ${input} -o NEW_FILE`,
  );
}
