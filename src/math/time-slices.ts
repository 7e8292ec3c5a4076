const TIME_SLICE_MILLISECONDS = 10;

/** Resolves in a later task. A message, unlike a timer or an animation frame, is not throttled in a hidden tab. */
export const yieldToEventLoop = (): Promise<void> =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(port1.close());
    port2.postMessage(undefined);
  });

/** A long computation awaits this between its steps. It can yield to the event loop, or throw to cancel. */
export type Checkpoint = () => Promise<void> | void;

/** The result yields when a time slice has elapsed, and rejects once `signal` is aborted. */
export function createCheckpoint(signal?: AbortSignal): () => Promise<void> {
  let deadline = 0;
  return async () => {
    if (performance.now() >= deadline) {
      await yieldToEventLoop();
      deadline = performance.now() + TIME_SLICE_MILLISECONDS;
    }
    signal?.throwIfAborted();
  };
}
