import type { ProgressCallback } from '../renderers/scene-renderer.ts';

export interface Progress {
  fraction: number;
  /** Formatted for display. Empty until a rate has been measured. */
  timeLeft: string;
}

const REPORT_INTERVAL_MILLISECONDS = 200;

/**
 * Throttles reports and keeps them monotonic. The rate is measured from the first call, which excludes resumed work.
 */
export function trackProgress(report: (progress: Progress) => void): ProgressCallback {
  let first: { fraction: number; time: number } | undefined;
  let last = { fraction: 0, time: -Infinity };
  return (fraction) => {
    const time = performance.now();
    if (fraction < last.fraction || time - last.time < REPORT_INTERVAL_MILLISECONDS) return;
    last = { fraction, time };
    first ??= last;
    const seconds = ((time - first.time) / 1000) * ((1 - fraction) / (fraction - first.fraction));
    report({ fraction, timeLeft: fraction > first.fraction ? `${formatDuration(seconds)} left` : '' });
  };
}

function formatDuration(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
