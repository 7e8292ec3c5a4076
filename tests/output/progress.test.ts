import { expect, onTestFinished, test, vi } from 'vitest';
import { trackProgress } from '../../src/output/progress.ts';

test('trackProgress throttles reports, keeps them monotonic, and excludes resumed work from timeLeft', () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const reports = [];
  const onProgress = trackProgress((progress) => reports.push(progress));
  for (const [seconds, fraction] of [
    [0, 0.5],
    [0.01, 0.501],
    [59.99, 0.625],
    [1, 0.6],
    [59, 0.875],
  ]) {
    vi.advanceTimersByTime(1000 * seconds);
    onProgress(fraction);
  }
  expect(reports).toEqual([
    { fraction: 0.5, timeLeft: '' },
    { fraction: 0.625, timeLeft: '3 min left' },
    { fraction: 0.875, timeLeft: '40 s left' },
  ]);
});
