// The lighting parameters as values of a number system, and the constants that the shading derives from a preset.
import { clamp } from 'es-toolkit';
import { computeFogOffset, getVerticalFov } from '../camera/projection.ts';
import type { Bool, Real, Vector } from '../formulas/3d/operations.ts';
import { getSingleMandelbox } from '../formulas/3d/shape.ts';
import type * as declared from '../parameters/parameter.ts';
import type { lightingParameter } from '../presets/mandelbox/lighting.ts';
import type { MandelboxPreset } from '../presets/preset.ts';

/** A colour is linear RGB. Other kinds of parameter have no value. */
type BoundParameter<P> = P extends declared.NumberParameter
  ? Real
  : P extends declared.BooleanParameter
    ? Bool
    : P extends declared.ColourParameter
      ? Vector
      : P extends declared.EnumParameter<infer Id>
        ? { is(id: Id): Bool }
        : P extends { kind: 'group'; fields: infer F }
          ? { [Key in keyof F]: BoundParameter<F[Key]> }
          : unknown;

export type LightingSettings = BoundParameter<typeof lightingParameter>;
export type LightSettings = LightingSettings['sun'];

export type LitConstants = {
  lastStopPosition: number;
  /** The sine of half the vertical field of view. */
  sinHalfFov: number;
  /** As a fraction of the near distance. */
  fogOffset: number;
};

export const computeLitConstants = ({ palette, camera }: MandelboxPreset): LitConstants => ({
  lastStopPosition: Math.min(0.999, Math.max(...palette.stops.map(({ position }) => position))),
  sinHalfFov: Math.sin(clamp(getVerticalFov(camera), 0.02, Math.PI) / 2),
  fogOffset: computeFogOffset(camera),
});

/** The typical ratio of true distance to estimate. It is not a bound, so only shading uses it. */
export function getDistanceScale(preset: MandelboxPreset): number {
  const box = preset.distanceFunction || preset.marching.side !== 'outside' ? undefined : getSingleMandelbox(preset);
  return box && box.scale > 1 ? 3.5 : 1.3;
}
