import type { Animation } from './animation.ts';
import { isJsonObject } from './keyframes.ts';

/**
 * Follows an edit of the preset's list `key`, which had `length` items. Keyframes that name no `id` address those items
 * by index, so their values, easings and oscillators move to the new indices. A keyframe with a list of its own makes
 * the animation independent of the edit. `previousIndices` has the old index of each item, or −1 for a new one.
 */
export function remapKeyframeList(
  animation: Animation | undefined,
  key: string,
  length: number,
  previousIndices: number[],
): Animation | undefined {
  const inheritsItems = (items: unknown): boolean =>
    Array.isArray(items) && items.length === length && items.every((item) => isJsonObject(item) && !('id' in item));
  if (!animation?.keyframes.every((keyframe) => !(key in keyframe) || inheritsItems(keyframe[key]))) return animation;
  const keyframes = animation.keyframes.map((keyframe) => {
    const { [key]: items, easing } = keyframe;
    if (!Array.isArray(items)) return keyframe;
    return {
      ...keyframe,
      [key]: previousIndices.map((index): unknown => items[index] ?? {}),
      ...(easing && { easing: remapItemPaths(easing, key, previousIndices) }),
    };
  });
  const { oscillators } = animation;
  return {
    ...animation,
    keyframes,
    ...(oscillators && { oscillators: remapItemPaths(oscillators, key, previousIndices) }),
  };
}

/** Renames the dotted paths into an item of the list `key`, and omits those into a removed item. */
function remapItemPaths<Value>(
  byPath: Record<string, Value>,
  key: string,
  previousIndices: number[],
): Record<string, Value> {
  const entries = Object.entries(byPath).flatMap(([path, value]) => {
    const [name, previousIndex, ...rest] = path.split('.');
    if (name !== key || previousIndex === undefined) return [[path, value]];
    const index = previousIndices.indexOf(Number(previousIndex));
    return index < 0 ? [] : [[[key, index, ...rest].join('.'), value]];
  });
  return Object.fromEntries(entries);
}
