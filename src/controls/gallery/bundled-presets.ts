import { InputError } from '../../parameters/input-error.ts';
import { loadDependencies } from '../../presets/dependencies.ts';
import { parsePreset, type Preset } from '../../presets/preset.ts';

/** Fetches the JSON object at `path`, relative to `public/`. */
export async function fetchBundledJson(path: string): Promise<object> {
  const response = await fetch(path).catch(() => undefined);
  if (!response?.ok) throw new InputError(`${path} cannot be reached. Is the studio still being served?`);
  return response.json();
}

export async function fetchBundledPreset(path: string): Promise<Preset> {
  const value = await fetchBundledJson(path);
  await loadDependencies(value);
  return parsePreset(value);
}
