import { expect, test } from 'vitest';
import { createCheckpoint } from '../../src/math/time-slices.ts';

test('createCheckpoint lets a timer run during a loop, and rejects after the abort', async () => {
  const controller = new AbortController();
  const checkpoint = createCheckpoint(controller.signal);
  await checkpoint();
  setTimeout(() => controller.abort(new Error('cancelled')));
  const runLoop = async () => {
    // Without a yield the timer never fires, and the loop ends at this bound.
    for (let step = 0; step < 1e7; step++) await checkpoint();
  };
  await expect(runLoop()).rejects.toThrow('cancelled');
});
