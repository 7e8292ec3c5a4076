const MIN_POLL_INTERVAL_MILLISECONDS = 2;
/** In a long wait, the interval is this fraction of the elapsed time. */
const POLL_INTERVAL_FRACTION = 1 / 16;

/**
 * Resolves when `operation` does: by default, when all work submitted to `queue` so far is complete. Firefox checks for
 * completed work only on a submission or every 100 ms, so empty submissions are sent during the wait.
 */
export async function waitForQueue(
  queue: Pick<GPUQueue, 'onSubmittedWorkDone' | 'submit'>,
  operation: Promise<unknown> = queue.onSubmittedWorkDone(),
): Promise<void> {
  const startTime = performance.now();
  let timer = setTimeout(pollQueue, MIN_POLL_INTERVAL_MILLISECONDS);
  function pollQueue(): void {
    const interval = POLL_INTERVAL_FRACTION * (performance.now() - startTime);
    timer = setTimeout(pollQueue, Math.max(MIN_POLL_INTERVAL_MILLISECONDS, interval));
    queue.submit([]);
  }
  try {
    await operation;
  } finally {
    clearTimeout(timer);
  }
}
