import { usePresetStore } from './store.ts';

/** Aborts `signal` when the current preset changes, for a task whose result would then be stale. */
export function watchForPresetChange(): Disposable & { signal: AbortSignal } {
  const controller = new AbortController();
  const unsubscribe = usePresetStore.subscribe(
    ({ preset }, previous) => preset === previous.preset || controller.abort(),
  );
  return { signal: controller.signal, [Symbol.dispose]: unsubscribe };
}
