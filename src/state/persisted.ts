import { create, type StoreApi, type UseBoundStore } from 'zustand';
import { createJSONStorage, persist, type StateStorage } from 'zustand/middleware';

/** Creates a store that is persisted in Web Storage. If a write fails, the state is kept in memory only. */
export function createPersisted<State>(
  name: string,
  defaults: State,
  storage: () => Storage = () => localStorage,
): UseBoundStore<StoreApi<State>> {
  const options = {
    name: `fractal-studio.${name}`,
    storage: createJSONStorage<State>(() => ignoreWriteErrors(storage())),
  };
  return create<State>()(persist(() => defaults, options));
}

const ignoreWriteErrors = (storage: Storage): StateStorage => ({
  getItem: (key) => storage.getItem(key),
  removeItem: (key) => storage.removeItem(key),
  setItem(key, value) {
    try {
      storage.setItem(key, value);
    } catch (error) {
      console.warn(error);
    }
  },
});
