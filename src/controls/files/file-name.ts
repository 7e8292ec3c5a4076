import type { Preset } from '../../presets/preset.ts';

const MAX_BASE_NAME_LENGTH = 60;

/** The file name for a preset, without an extension: the words of `title` joined by hyphens, or else `scene`. */
export function getFileBaseName({ title = '', scene }: Preset): string {
  const words = title.match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [scene];
  return [...words.join('-')].slice(0, MAX_BASE_NAME_LENGTH).join('');
}
