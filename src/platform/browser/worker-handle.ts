import type { WorkerHandle } from '../../renderers/host.ts';

export function createWorkerHandle(worker: Worker): WorkerHandle {
  return {
    endpoint: worker,
    onFailure(listener) {
      // The event for a script that could not be fetched has no message.
      worker.addEventListener('error', ({ message }) =>
        listener(message || 'its script could not be loaded. Check the connection, or reload the page.'),
      );
      worker.addEventListener('messageerror', () => listener('its result could not be deserialised'));
    },
    terminate: () => worker.terminate(),
  };
}
