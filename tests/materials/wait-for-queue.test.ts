import { expect, onTestFinished, test, vi } from 'vitest';
import { waitForQueue } from '../../src/materials/gpu/queue.ts';

test('waitForQueue submits to a queue that reports only on submission, and stops once it has reported', async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const { promise, resolve } = Promise.withResolvers();
  const waiting = waitForQueue({ onSubmittedWorkDone: () => promise, submit: resolve });
  await vi.advanceTimersByTimeAsync(5);
  await waiting;
  expect(vi.getTimerCount()).toBe(0);
});
