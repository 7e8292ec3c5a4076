import { yieldToEventLoop } from '../../math/time-slices.ts';

/**
 * Defines `scheduler.yield` where it is missing, as in Safari. Without it three's shader compilation yields through
 * `requestAnimationFrame`, which never fires in a hidden tab.
 */
export function installSchedulerYield(): void {
  const globals = globalThis as { scheduler?: { yield?(): Promise<void> } };
  (globals.scheduler ??= {}).yield ??= yieldToEventLoop;
}
