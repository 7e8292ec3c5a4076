import { panTo } from '../../camera/navigation.ts';
import type { Size } from '../../math/geometry.ts';
import type { MandelbrotPreset } from '../../presets/preset.ts';

/** The preset edits that `bench --change` measures instead of a cold frame. */
export const benchChanges = {
  look: (preset: MandelbrotPreset): MandelbrotPreset => ({
    ...preset,
    look: { ...preset.look, offset: preset.look.offset + 0.01 },
  }),
  /** Pans by a tenth of the width, rounded to whole pixels like a drag. */
  pan: (preset: MandelbrotPreset, { width, height }: Size): MandelbrotPreset => ({
    ...preset,
    view: panTo(preset.view, [(2 * Math.round(width / 10)) / height, 0]),
  }),
};

export type BenchChange = keyof typeof benchChanges;
