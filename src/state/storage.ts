import { createStore, type UseStore } from 'idb-keyval';
import { InputError } from '../parameters/input-error.ts';

/** Opens an IndexedDB store that converts quota and access errors to an `InputError` with advice. */
function openObjectStore(name: string): UseStore {
  const store = createStore(`fractal-studio.${name}`, name);
  return async (mode, use) => {
    try {
      return await store(mode, use);
    } catch (error) {
      const state = (error as Error | null)?.name === 'QuotaExceededError' ? 'full' : 'blocked';
      throw new InputError(`The browser’s storage is ${state}. Export a preset to keep your work.`, { cause: error });
    }
  };
}

/** The last session, and the view saved in each scene. */
export const viewStore: UseStore = openObjectStore('views');

export const libraryStore: UseStore = openObjectStore('library');

export const trashStore: UseStore = openObjectStore('trash');

/** The user's Mandelbulb3D formula files and maps. */
export const directoryStore: UseStore = openObjectStore('mandelbulb3d');

/**
 * Exempts the site's storage from eviction, which Safari otherwise applies after 7 days without a visit. Firefox
 * prompts the user, so this is called only when something is saved, and is not awaited. Insecure contexts lack the API.
 */
export const requestPersistentStorage = (): void => void navigator.storage?.persist();
