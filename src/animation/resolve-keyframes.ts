import { resolveKeyframes, type JsonObject, type ResolvedKeyframe } from '../presets/keyframes.ts';
import { fillSliderDefaults } from '../presets/mandelbox/distance-function.ts';
import { parseParameters, type Preset } from '../presets/preset.ts';

/** The whole preset at time 0 and at each keyframe. */
export function resolvePresetKeyframes<P extends Preset>({ animation, ...basePreset }: P): ResolvedKeyframe<P>[] {
  const parse = (values: JsonObject): JsonObject => fillSliderDefaults(parseParameters(basePreset.scene, values));
  return resolveKeyframes(fillSliderDefaults(basePreset), animation?.keyframes ?? [], parse) as ResolvedKeyframe<P>[];
}
