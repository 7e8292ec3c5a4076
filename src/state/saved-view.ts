import { attempt } from 'es-toolkit';
import { get, set } from 'idb-keyval';
import { loadDependencies } from '../presets/dependencies.ts';
import type { Preset, Scene } from '../presets/preset.ts';
import { formatError } from './error-messages.ts';
import { saveToLibrary } from './library.ts';
import { showNotification } from './notifications.ts';
import { replacePreset } from './replace-preset.ts';
import { requestPersistentStorage, viewStore } from './storage.ts';
import { getCurrentPreset } from './store.ts';
import { parseStoredPreset } from './stored-preset.ts';

/** Parses a stored preset. One that is invalid or needs repair is first copied to the library, so that it is not overwritten. */
export async function parseOrArchive(value: unknown, name: string): Promise<Preset | undefined> {
  if (value === undefined) return undefined;
  // A failed download rejects: it does not make the preset invalid.
  await loadDependencies(value);
  const [error, parsed] = attempt(() => parseStoredPreset(value));
  if (!parsed || parsed.isRepaired) await saveToLibrary({ kind: 'preset', name, value });
  if (!parsed)
    showNotification(`${name} cannot be read, and is kept in the library: ${formatError(error)}`, { isError: true });
  return parsed?.preset;
}

const readSavedView = async (scene: Scene): Promise<Preset | undefined> =>
  parseOrArchive(await get(scene, viewStore), 'The saved view');

/** Each scene has one saved view. */
export async function saveView(): Promise<void> {
  const preset = getCurrentPreset();
  await readSavedView(preset.scene);
  await set(preset.scene, preset, viewStore);
  requestPersistentStorage();
  showNotification('View saved. X returns to it.');
}

export async function loadView(): Promise<void> {
  const saved = await readSavedView(getCurrentPreset().scene);
  if (saved) replacePreset(saved);
  else showNotification('This scene has no saved view. Z saves one.');
}
