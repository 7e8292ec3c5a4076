import type { useCreateStore } from 'leva';

export type LevaStore = ReturnType<typeof useCreateStore>;

let activeStore: LevaStore | undefined;

/** The Leva store that binds the parameters of the displayed scene. */
export const getLevaStore = (): LevaStore | undefined => activeStore;

export function setLevaStore(store: LevaStore): void {
  activeStore = store;
}
