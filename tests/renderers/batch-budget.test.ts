import { expect, test } from 'vitest';
import { BatchBudget } from '../../src/renderers/mandelbrot/batch-budget.ts';

/** Windows resets a GPU after about 2,000 ms on one submission. */
const SAFE_MILLISECONDS = 400;

/**
 * Returns each batch's GPU time, where batch i runs at `rates[i]` rounds per millisecond and is read back `latency`
 * later.
 */
function simulateBatches(mode, rates, latency) {
  const budget = new BatchBudget();
  return rates.map((rate) => {
    const work = budget.getWork(mode);
    budget.recordBatch(mode, work, work / rate + latency);
    return work / rate;
  });
}

test.for([
  ['a software GPU', 300, 1],
  ['an integrated GPU', 1e6, 2],
  ['an integrated GPU with slow read-backs', 1e6, 100],
  ['a discrete GPU', 3e7, 1],
])(
  'BatchBudget on %s grows batches to the read-back latency, and stays below the watchdog timeout',
  ([, rate, latency]) => {
    for (const mode of ['interactive', 'export']) {
      const durations = simulateBatches(mode, Array(100).fill(rate), latency);
      expect(Math.max(...durations)).toBeLessThan(SAFE_MILLISECONDS);
      expect(durations.at(-1)).toBeGreaterThan(0.9 * latency);
    }
  },
);

test('BatchBudget returns to its target duration one batch after throughput drops by 10x', () => {
  const durations = simulateBatches('interactive', [...Array(50).fill(1e6), 1e5, 1e5], 2);
  expect(durations.at(-2)).toBeLessThan(SAFE_MILLISECONDS);
  expect(durations.at(-1)).toBeLessThan(1.5 * durations.at(-3));
});
