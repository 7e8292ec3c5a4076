import { loadDependencies } from '../presets/dependencies.ts';
import type { Preset, Scene } from '../presets/preset.ts';
import { parsePresetWithDefaultView } from './default-view.ts';

/** A preset as a user writes it or a JSON module types it: every default may be omitted. */
export type PresetInput = Preset | { version: number; scene: Scene | (string & {}); [key: string]: unknown };

/** `parsePresetWithDefaultView`, after loading what the preset's formulas need. */
export async function loadPreset(value: unknown): Promise<Preset> {
  await loadDependencies(value);
  return parsePresetWithDefaultView(value);
}
