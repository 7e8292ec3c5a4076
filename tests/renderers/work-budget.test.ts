import { expect, test } from 'vitest';
import { WorkBudget } from '../../src/renderers/work-budget.ts';

const createBudget = () =>
  new WorkBudget({
    initialRate: 10,
    minRate: 2,
    maxRate: 1000,
    trialMilliseconds: 1,
    maxGrowth: 4,
    maxBatchMilliseconds: 100,
  });

test('getWork returns the trial work before any measurement', () => {
  expect(createBudget().getWork(100)).toBe(10);
});

test('getWork grows by at most maxGrowth per batch', () => {
  const budget = createBudget();
  budget.recordBatch(10, 0.1);
  expect(budget.getWork(100)).toBe(40);
});

test.for([
  ['keeps the rate for a slow batch within the tolerance', [100, 20, 20], 10],
  ['lowers the rate for a slow batch beyond the tolerance', [100, 20, 19], 5],
  ['raises the rate for a fast batch within the tolerance', [100, 2, 20], 50],
  ['clamps the rate to minRate', [1, 100], 2],
  ['clamps the rate to maxRate', [100, 0], 1000],
])('recordBatch %s', ([, batch, expectedRate]) => {
  const budget = createBudget();
  budget.recordBatch(...batch);
  expect(budget.rate).toBe(expectedRate);
});

test('startWorkload discards the duration of a batch that is still running', () => {
  const budget = createBudget();
  const recordDuration = budget.startBatch(100, 0);
  budget.startWorkload();
  recordDuration(1);
  expect(budget.rate).toBe(10);
});
